"""Refusal messages for the d20 rules."""

from collections.abc import Callable, Mapping
from typing import Any

from bot.rules.d20.model.card_facts import RemainingActions
from bot.rules.d20.model.charts import ROWS, ChartUse, Group
from bot.text.d20.roll_text import costs, format_remaining
from bot.text.phrases import counted, listed

_COMMANDS = {ChartUse.ATTACK.name: "/attack with", ChartUse.MANEUVER.name: "/d20 maneuver"}
_EXAMPLES = {"stat": "str=3, con=1", "save": "breath=2"}


def _left(left: RemainingActions) -> str:
    return f"Left: {format_remaining(left)}." if format_remaining(left) else "Nothing is left until the next round."


def _key(key: str) -> str:
    """Return the key, and for cover say whom it protects."""
    if (row := ROWS.get(key)) is None or not (row.use is ChartUse.TARGET or row.group is Group.COVER):
        return key
    return f"{key} (which protects the {'target' if row.use is ChartUse.TARGET else 'attacker'})"


FORMATS: Mapping[str, Callable[[Any], str]] = {
    "costs": costs,
    "left": _left,
    "d20s": lambda count: counted(count, "d20"),
    "home": lambda use: _COMMANDS.get(use, "/d20 situation"),
    "keys": lambda keys: listed(map(_key, keys), last="or"),
    "example": _EXAMPLES.__getitem__,
}

TEMPLATES = {
    # Keys and sheets
    "key_belongs_elsewhere": "{key} is not {what:noun}. Use it through {use:home}.",
    "key_mistyped": "{typed:quoted} is not {what:noun}. Did you mean {near:keys}?",
    "key_unknown": "{typed:quoted} is not {what:noun}. Pick from {known:or}.",
    "not_a_pair": "{typed:quoted} is not {what:noun} with its modifier. Write them like {what:example}.",
    "pair_twice": "{key} is there twice. Give each one once.",
    "nothing_to_write": "Say what to change, with an option such as ac:7. To read your sheet, press Act.",
    "sides_roll": "Under the d20 rules the sides roll, not the players. Use order:roster, once or free.",
    "initiative_kept": "Under order:once there is no roll after round 1: the {side} go first. Leave out rolls.",
    "no_such_stat": "{typed:quoted} is not a stat or save in the d20 rules. Pick {names:all}, or leave it out.",
    # The GM's dice
    "too_many_d20s": "That takes at most {most:d20s}. Give fewer.",
    "not_a_side_roll": "{typed:quoted} does not fit: each side has one roll. Write players=15, enemies=7.",
    "not_a_save_roll": "{typed:quoted} is not a roll. Write them like Ana=12, Bo=5.",
    "no_save_to_set": "Each target makes one save, and {who} has none left to set. Leave that roll out.",
    # The action budget
    "not_up": "{who} is {who:state}, and cannot do that.",
    "stunned": "{who} is stunned, and can neither act nor react until that ends.",
    "held_by_effect": "{who} can neither act nor react until {effect} ends.",
    "turn_lost": "{who} lost this round's turn to being stunned or held.{react:? They can still react: press React.}",
    "hidden_cannot_act_yet": (
        "{who} is hidden, and can act once its place in the turn order has come, or when revealed."
    ),
    "can_only_react": "It is not {who}'s turn yet.{react:? Until then they can only react: press React.}",
    "turn_next_round": (
        "It is not {who}'s turn until the next round.{react:? Until then they can only react: press React.}"
    ),
    "spent": "That costs {costs:costs}, and {who} has spent this round's {gone:costs}. {left:left}",
    "restrained": "{who} is restrained, so cannot spend Movement or take a step, as {key} needs.",
    "was_restrained": "{who} was restrained for this round's turn, so {key} has to wait for the next.",
    "no_goal_to_use": "Under the d20 rules /use works on a goal, and this fight has none. Press Act for the rest.",
    # Choosing the order
    "no_turn_to_hand": "Only the GM, or whoever has the turn, can say who goes next.",
    "hand_to_ally": "You can only hand your turn to an ally. To end it, press Done.",
    "no_turn_to_come": "{who} has no turn still to come this round.{other:? Pick another ally.} Done ends your turn.",
    "any_order_already": "The players already go in any order. Each presses Done for themselves.",
    # Attacks
    "rows_clash": "An attack cannot be both {key} and {other}. Leave one out.",
    "area_hits_allies": "That would hit your own side: {allies:few}. If you mean to, add allies:True.",
    "no_attacks": "{who} has no attacks. The GM can change that with /combatant edit.",
    "attacks_made": "{who} has made every attack of this round's Major action. {left:left}",
    "only_quick_shot": "{who} has only a quick shot left. Pick its target from the menu, or add with:quick-shot.",
    "no_counter": "{who} has no counter. A successful parry earns one for that round.",
    "counter_target": "The counter can only be aimed at {who}, who was parried.",
    "one_target": "That takes one target at a time. Pick {candidates:or}.",
    "own_target": "{who} cannot be their own target.{other:? Pick someone else.}",
    "out_already": "{who} is {who:state} already.{other:? Pick another target.}",
    "all_out": "{named}: out of the fight already, so nothing changed.",
    "full_cover": "{who} is in full cover, where only /d20 area reaches them.{other:? Pick another target.}",
    "one_weapon": "An attack is made with one weapon. Pick {weapons:or}.",
    "knockdown_needs_bash": "A knockdown comes with a shield bash. Write with: shield-bash, knockdown.",
    "opportunity_or_counter": "An attack is an opportunity attack or a counter, not both. Leave one out.",
    "melee_with_shot": "{key} is for melee only, and {shot} makes this attack ranged. Leave one out.",
    "melee_with_bow": "{key} is for melee only, and this attack is ranged. Leave one out.",
    "melee_by_archer": (
        "{key} is for melee only, and this attack is ranged. Add melee to the list, if they change weapons."
    ),
    # Reactions
    "no_open_hit": "There is no hit on {who} left to {how}.",
    "not_its_target": "Attack {number} was not on {who}, and only its target can {how} it.",
    "hit_final": "Attack {number} can no longer be stopped, since {who} has been healed, edited or made a dying roll.",
    "unstoppable": (
        "Attack {number} is a natural 20, which nothing stops.{other:? Press React to see what you can stop.}"
    ),
    "hit_while_stunned": "{who} was stunned or held when attack {number} hit, so cannot react to it.",
    "parry_ranged": "Attack {number} is ranged, and only melee can be parried.{dodge:? Dodge it instead.}",
    "down_anyway": "{who} is {who:state}, and stopping attack {number} would not change that.",
    # Maneuvers
    "not_prone": "{who} is not prone, so has no need to stand up.",
    "prone_for_turns": "The GM has {who} prone for a set number of turns. It ends by itself.",
    "rolls_no_dice": "{key} rolls no dice. Leave out the roll.",
    "maneuver_needs_target": "{key} needs a target. Say who it is aimed at.",
    "maneuver_has_no_target": "{key} has no target. To say who makes it, use the option “as”.",
    "wall_needs_allies": "defense-wall needs a target. Name the allies beside you.",
    "wall_of_allies": "A wall is made of allies. Leave out {strangers}.",
    "wall_needs_two": "A wall takes at least two who are up. Name an ally to stand beside {who}.",
    "oppose_self": "{who} cannot oppose themself. Name someone else, or leave out against.",
    # Conditions and situations
    "no_penalty": "Only {penalised} take a penalty. Leave it out for {condition}.",
    "no_such_condition": "There is no “{condition}” to remove from {chosen}. /status shows who has what.",
    "no_such_situation": "There is no {key} to remove from {chosen}. /status shows who has what.",
    "situation_needs_target": "{key} is set on a combatant. Name them as the target.",
    "scene_has_no_target": "{key} is set on the whole scene. Leave out the target, or add it to one /attack.",
    "not_in_scene": "The scene has no {key} to remove. /status shows what it has.",
    # Dying and healing
    "not_dying": "{who} is not dying. Only a character at 0 health makes this roll.",
    "dying_roll_made": "{who} has made this round's dying roll. The next comes with the next round.",
    "dying_roll_early": "It is not {who}'s turn yet. The dying roll comes then.",
    "dying_roll_next_round": "{who} fell after their turn. The first dying roll comes with the next one.",
    "past_healing": "{who} is {who:state}. Only the GM can bring them back, with /combatant edit.",
    "not_stabilizable": "Only an ally who is down and dying can be stabilized, and {who} is not one.",
    "rest_with_enemies": "Nobody can rest while an enemy is standing. Defeat or remove {standing:few} first.",
}
