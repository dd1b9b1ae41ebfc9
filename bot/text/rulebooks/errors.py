"""What is wrong with a rulebook's text, and refusals about saving, finding and deleting one."""

from collections.abc import Callable, Mapping
from typing import Any

from bot.rules.parsing.names import clean
from bot.text.lines import literal
from bot.text.phrases import shortened

TEMPLATES = {
    "no_rulebooks": "This server has no rulebook yet. Start one with /rulebook new.",
    "unknown_rulebook": "There is no rulebook called {typed:quoted}. Pick from {names:or}.",
    "rulebook_changed": "That rulebook has been replaced or deleted. See /rulebook list, and try again.",
    "rulebook_unused": "A rulebook is for pre-roll fights, not {rules:title} ones. Leave out one of the two.",
    "rulebook_called_none": "The name “none” always means Terath's rules. Change the Name line.",
    "rulebook_overwrite": "Only whoever saved {name}, or a server manager, can replace it. For a copy, rename it.",
    "rulebook_delete": "Only whoever saved {name}, or a server manager, can delete it. Ask them.",
    "too_many_rulebooks": "A server keeps up to {most} rulebooks. Make room with /rulebook delete.",
    "too_many_own_rulebooks": (
        "One member keeps up to {most} rulebooks on a server. Replace one of yours by using its name, "
        "or make room with /rulebook delete."
    ),
    "rulebook_draft_gone": (
        "That text is no longer kept. Use the buttons under your latest one, "
        "or send its file, if it has one, with /rulebook save."
    ),
    "rulebook_file_too_large": "A rulebook holds up to {most:,} characters, and that file has more. Shorten it.",
    "rulebook_not_text": (
        "I can only read a plain text file. Save it as .txt, or copy its text into the form that /rulebook save opens."
    ),
    "rulebook_picture": "I cannot read a picture. Type its table into one of the starters of /rulebook new.",
    "mistakes": "{found:refusals}",
    "many_mistakes": "{found:refusals}\nThere are more mistakes after these.",
    "on_line": "On line {number}: {text:quoted}. {reason:refusal}",
    "in_table": "In {table:short}, line {number}: {text:quoted}. {reason:refusal}",
    "misspelt": "I cannot read {typed:quoted}. Did you mean “{meant:whole}”?",
    "cannot_say": "The rulebook language cannot say {typed:quoted}. {place:holds}",
    "cannot_say_either": "The rulebook language cannot say {typed:quoted}.",
    "rulebook_form_empty": "The form was empty. Write a rulebook in it, or attach a file.",
    # Sizes
    "text_too_long": "A rulebook holds up to {most:,} characters, and this one has {length:,}. Shorten it.",
    "too_many_tables": "A rulebook has up to {most} tables. Leave some out.",
    "too_many_rows": "A table has up to {most} rows. Join some, as in “1-10: miss”.",
    "too_many_defined": "A rulebook has up to {most} {kind}s. Leave some out.",
    "too_many_outcomes": "A row has up to {most} outcomes. Leave some out.",
    # A character's abilities
    "abilities_too_long": "Abilities hold up to {most:,} characters, and these have {length:,}. Shorten them.",
    "too_many_abilities": "A character has up to {most} abilities. Leave some out.",
    "abilities_need_table": (
        "An ability is a table. Write its name, like “Shadowstep (1 a fight):”, and below it rows like “any: deal 3”."
    ),
    "not_an_ability": "Abilities are only tables and their effects. Settings, roles and pools belong in a rulebook.",
    "ability_is_an_action": "An ability is an action of your own, so it cannot be the {table:short} table. Rename it.",
    "ability_has_no_role": "An ability is only for its own character. Leave out “only”.",
    # Pools
    "pool_undefined": (
        "No pool is called {typed:quoted}. A rulebook adds one with “Pool {typed:short}:” and its maximum."
    ),
    "pool_name_taken": (
        "A pool cannot be called {typed:quoted}. Its name has no number, and is not a word of the rules such as "
        "“health” or “damage”. Write it like “Pool Mana: 6”."
    ),
    "pool_needs_keyword": "If that is a resource which characters spend, it is a pool. Write “Pool {typed:whole}”.",
    "pool_needs_maximum": "A pool needs its maximum. Put a number after “Pool {name}:”.",
    "cost_needs_pool": (
        "A cost is paid from a pool, and {typed:quoted} cannot be one. A row can have the roller take damage."
    ),
    "pool_is_own": (
        "A row cannot say {typed:quoted}. It can only have the roller regain or lose an amount of their own "
        "{name:short}."
    ),
    # Lines
    "name_is_missing": "A rulebook needs a name. Start with a line like “Name: Our Rules”.",
    "attack_is_missing": (
        "A rulebook needs an Attack table. Add “Attack:” with rows like “1-10: miss” below it, or “Based on: Terath”."
    ),
    "attack_misspelt": "A rulebook needs a table called Attack. If {typed:quoted} is it, write “Attack:”.",
    "value_is_missing": "There is nothing after the colon. {place:holds}",
    "name_needs_colon": "Put a colon after the name. {place:holds}",
    "not_a_damage": "Damage is only a number or dice, such as 2 or d6. It cannot be {typed:quoted}.",
    "enemy_setting": (
        "There is no setting {typed:quoted}. A role can have its own damage and die, "
        "and /combatant add gives it to enemies."
    ),
    "setting_twice": "{typed:quoted} is already set on line {first}. Keep one of the two.",
    "defined_twice": "There is already one called {name:quoted}. Rename one of the two, or join them.",
    "marks_in_name": "A name cannot hold commas, colons or quotes, as {typed:quoted} does. Leave them out.",
    "name_misspelt": "Nothing is called {typed:quoted}. Did you mean {meant}?",
    "role_undefined": "No role is called {typed:quoted}. Add a line that starts “Role {typed:short}:”.",
    "effect_undefined": (
        "No effect is called {typed:quoted}. Add a line that starts “Effect {typed:short}:” and says what it does."
    ),
    # Tables
    "table_needs_colon": "If {typed:quoted} starts a table, end it with a colon. If it is a remark, put # before it.",
    "rows_go_below": (
        "A table's rows go on lines of their own. Write “{typed:short}:”, and below it rows like “1-10: miss”, "
        "or one that starts with “any:”."
    ),
    "table_is_empty": (
        "The table {typed:quoted} has no rows. Add some below it, like “1-10: miss”. "
        "If it is only a heading, put # before it."
    ),
    "table_name_taken": (
        "{typed:quoted} already means something in a fight, so a table needs another name. "
        "The table that characters roll on when attacked is “Defence”."
    ),
    "table_twice": (
        "There is already a table {table} on line {first}. Rename one, or give each its own roles, "
        "as in “{table} (only Mage):”."
    ),
    "none_is_for_enemies": "Only “Enemy attack: none” can say none, and it has no rows. Otherwise leave the line out.",
    "defence_or_enemy_attack": (
        "With a Defence table enemies roll nothing, so Enemy attack has no use. Keep one of the two, "
        "or make it for a role, as in “Enemy attack (only Boss):”."
    ),
    "defence_or_guards": "Terath's guards do not go with a Defence table. Write “Guards: no”, or leave Defence out.",
    "table_has_no_ally": (
        "{table} aims at an opponent, so it has no ally to help. For the roller, a row has regain, gain and lose."
    ),
    "table_aims_both_ways": (
        "{table} has outcomes for opponents (deal, inflict, defeat, dispel, taunt) and for allies (heal, grant, "
        "cure, cover). Make it two tables, or use take, regain or gain for the roller."
    ),
    "table_has_no_opponent": "“take damage” means an opponent's damage, and {table} aims at allies. Give it a number.",
    # Options
    "not_options": "I cannot read {typed:quoted}. Put options in brackets, as in “Smite (2 a fight, free):”.",
    "role_needs_only": "{name:quoted} is a role. If the table is for that role, write “only {name:short}”.",
    "adds_one_stat": "A table adds one stat, by its name, as in “adds magic”. It cannot have {typed:quoted}.",
    "option_twice": "{typed:quoted} goes against an earlier option. Keep one of the two.",
    "option_not_here": "{table} is no action of a character's, and cannot have {option:option_name}. Leave that out.",
    "split_needs_targets": "“split” shares an amount among targets. Give {table} “3 targets” or “everyone” too.",
    "others_needs_allies": "“others” is for a table that aims at allies, and {table} does not. Leave it out.",
    # Rows
    "row_without_table": (
        "The row {typed:quoted} is under no table. Put a line like “Attack:” right above the rows, with no # before it."
    ),
    "row_after_table": (
        "The row {typed:quoted} is under no table, since a setting, a role or an effect has ended {table:quoted}. "
        "Move that line below the rows, or put a table's name above this one, with no # before it."
    ),
    "rows_on_one_line": "Each row needs a line of its own. Start a new line at {typed:quoted}.",
    "row_needs_colon": "A row needs a colon after its rolls. Start it with “{head}:”.",
    "not_a_row": (
        "I cannot read {typed:quoted} as the rolls of a row. Write them like “7”, “2-10”, “18+”, “5 or less” "
        "or “natural 20”. An opposed table has “win”, “win by 5+”, “tie”, “lose” and “against natural 20”. "
        "If the line is a remark, put # before it."
    ),
    "nothing_is_left": "The other rows cover every roll, so none is left for {typed:quoted}. Narrow one of them.",
    "row_backwards": "{typed:quoted} runs backwards. Put the lower number first: “{span:row}”.",
    "row_gap": "No row is for {span:totals}. Add one, or widen the row below the gap to “{row:row}”.",
    "die_uncovered": (
        "The die shows {lowest} to {highest}, and no row is for {span:totals}. Add “{span:row}: nothing”, "
        "widen a row, or change the die with a line like “Die: d12”."
    ),
    "row_overlap": "{typed:quoted} and {other:quoted} are both for {span:totals}. Take that out of one of them.",
    "margin_twice": "{typed:quoted} and {other:quoted} are for the same margin. Give each its own, like “win by 5+”.",
    "any_is_alone": "“any” is for every roll, so only natural rows can stand beside it. Give it numbers, like “1-10”.",
    "row_needs_opposed": "{typed:quoted} needs the target to roll too. Start the table with “{table} (opposed):”.",
    "opposed_reads_margin": (
        "An opposed table compares two rolls, so {typed:quoted} does not fit it. "
        "Write rows like “win”, “win by 5+”, “tie”, “lose”, “natural 20” and “against natural 20”."
    ),
    # Outcomes
    "row_is_empty": "The row does not say what happens. After its colon, write “nothing”, “deal 1” or the like.",
    "open_quote": 'A quote is opened and not closed. Close it on the same line, as in: miss "Too slow".',
    "remark_needs_quotes": 'Text that is only shown goes in quotes. Write: {outcome:whole} "{remark:short}"',
    "amount_is_missing": "{typed:quoted} does not say how much. Put a number or dice after “{verb}”.",
    "not_an_amount": (
        "{typed:quoted} is not an amount that a row can use. An amount is a sum of numbers, dice, “damage”, "
        "“the roll”, “the margin” and stats, such as “your might”. One of those words may have “half” or “x2”."
    ),
    "words_after_amount": (
        "A row cannot have {rest:quoted} after {outcome:quoted}. Only a damage type or a pool can follow an amount. "
        "{place:holds}"
    ),
    "type_unknown": (
        "{typed:quoted} is not a usual damage type. If it is one of yours, write “damage of type {typed:short}” after "
        "the amount. A type matters only to weaknesses and resistances: “deal” always hurts the target, and “take” "
        "whoever rolls."
    ),
    "critical_is_dealt": (
        "Only “deal” can be critical. With “{verb}”, say how much, as in “{verb} 2” or “{verb} damage + 1”."
    ),
    "option_in_row": (
        "{typed:quoted} is an option of a whole table, so one row cannot have it. "
        "Options go in brackets after the table's name."
    ),
    "outcome_needs_action": "“{verb}” is only for an action, and {table} is not one. Leave it out.",
    "again_is_not_free": "{table} is free, so it has no action to give back. Leave out “again” or “free”.",
    "margin_needs_opposed": "“the margin” needs the target to roll too. Start the table with “{table} (opposed):”.",
    "outcomes_need_comma": "Two outcomes need a comma between them. Put one before {second:quoted}.",
    "row_has_duration": (
        "A row cannot say how long or how often, as {typed:quoted} does. A row can give an effect by its name, "
        "and that effect's own line says what it does and for how long."
    ),
    "row_has_recipient": (
        "A row cannot say who gets it, as {typed:quoted} does. Deal, inflict, heal and grant are for the target, and "
        "take, regain and gain for the roller. For several targets, give the table “(3 targets)” or “(everyone)”."
    ),
    "row_has_subject": (
        "An outcome starts with its verb, so I cannot read {typed:quoted}. Write “deal {amount}” if the roller's "
        "opponent loses health, or “take {amount}” if the roller does."
    ),
    "effect_as_amount": (
        "{name:quoted} is an effect, so {typed:quoted} does not work. A row can inflict, grant or gain an effect, "
        "and dispel, cure or lose one."
    ),
    "effect_needs_name": (
        "A row gives an effect by its name. Write “{verb} Marked”, and add a line “Effect Marked: {parts:short}”."
    ),
    "outcome_needs_verb": (
        "{typed:quoted} does not say to whom. Write “deal {amount}” or “heal {amount}” for the target, "
        "or “take {amount}” for the roller."
    ),
    "effect_needs_verb": "Say who gets it: “inflict {name}” (an opponent), “grant {name}” (an ally) or “gain {name}”.",
}

NOUNS = {
    "multiplier": "a multiplier",
    "a_cost": "a cost",
    "pool_maximum": "a pool's maximum",
    "pool_name": "a pool's name",
    "pool_regain": "what a pool regains",
    "pool_start": "a pool's start",
    "role_name": "a role's name",
    "row_text": "a row's text in quotes",
    "rulebook_name": "a rulebook's name",
    "table_targets": "the number of targets",
    "table_uses": "the number of uses",
}

_HOLDS = {
    "name": "That line holds the rulebook's name.",
    "basedon": "The only system to build on is Terath's, with “Based on: Terath”.",
    "health": "That line holds a number.",
    "enemyhealth": "That line holds a number.",
    "enemies": "That line says only when enemies act: first, last or mixed.",
    "order": "That line holds the order of turns: roster, roll, roll once or free.",
    "die": "That line holds dice or a range, such as d20, 2d6 or 1-100.",
    "damage": "That line holds a number or dice.",
    "waking": "That line holds yes or no.",
    "guards": "That line holds yes or no.",
    "revived": "That line holds the name of an effect.",
    "down": "That line holds a number of rounds.",
    "line": (
        "A line is a setting such as “Health: 10”, a table's name such as “Attack:”, a row such as “1-10: miss”, "
        "a Role, an Effect, or a resource such as “Pool Mana: 6”. If it is a remark, put # before it."
    ),
    "role": (
        "A role can hold parts such as “health 8”, “die d12”, “damage 2”, “+2 on heal”, “advantage”, “deals +1”, "
        "“takes half” and “heals +1”, and the maximum of a pool that has its own Pool line."
    ),
    "pool": "A pool holds its maximum, and parts such as “starts at 0” and “regain 1 a round”.",
    "effect": (
        "An effect can hold parts such as “+2 on rolls”, “advantage”, “deals +1”, “takes half”, “take 1 a round”, "
        "“absorbs 5”, “resists fire”, “no action”, “stacks” and “2 rounds”, with commas between."
    ),
    "option": (
        "A table can have options such as “opposed”, “3 targets”, “everyone”, “split”, “others”, “2 a fight”, "
        "“every 3 rounds”, “costs 2 Mana”, “only Medic”, “adds magic” and “free”."
    ),
    "outcome": (
        "A row can deal, take, heal or regain an amount; inflict, grant, gain, dispel, cure or lose an effect; "
        "or say defeat, taunt, cover (to take an ally's attacks), again or nothing. Text in quotes is only shown, "
        "and changes nothing."
    ),
    "cooldown": (
        "Games count a cooldown in different ways. With the option “every 2 rounds”, a table that is used in round 1 "
        "is back in round 3. With “every 3 rounds” it is back in round 4, after two rounds without it."
    ),
    "period": "Uses are counted only within a fight, as in “1 a fight”. Each new fight gives them back.",
    "others": "With the option “others”, the roller cannot be a target. “only” names the roles that can use a table.",
    "attacks": (
        "A role has no number of attacks. For an enemy, set “attacks” with /combatant add or edit. "
        "A bonus on the roll is written like “+1 on attack”."
    ),
}
_OPTION_NAMES = {
    "uses": "uses a fight",
    "every": "“every … rounds”",
    "free": "“free”",
    "opposed": "“opposed”",
    "targets": "a number of targets",
    "everyone": "“everyone”",
    "costs": "a cost",
    "split": "“split”",
    "others": "“others”",
}


def format_span(ends: tuple[int | None, int | None], *, between: str = "-", upward: str = "+") -> str:
    """Format a range of rolls, by default as a rulebook's row has it."""
    low, high = ends
    if low is None or high is None:
        return f"{high} or less" if low is None else f"{low}{upward}"
    return str(low) if low == high else f"{low}{between if low >= 0 else ' to '}{high}"


FORMATS: Mapping[str, Callable[[Any], str]] = {
    "short": lambda typed: literal(shortened(clean(typed), 40)),
    "row": format_span,
    "totals": lambda ends: format_span(ends, between=" to ", upward=" or more"),
    "whole": lambda typed: literal(shortened(clean(typed), 200)),
    "holds": _HOLDS.__getitem__,
    "option_name": _OPTION_NAMES.__getitem__,
}
