"""Error messages for scenes."""

_WHEN = (
    "Write “round 3”, “every round”, “every 2 rounds”, “Lich at 15”, “Lich at half”, “Lich at 25%”, “Lich falls”, "
    "“Ritual done” or “Ritual fails”."
)
_THEN = (
    "Write “reveal NAME”, “say TEXT”, “NAME gains EFFECT”, “NAME loses EFFECT”, “NAME takes 2”, “NAME regains 2” or "
    "“NAME attacks NAME”, with semicolons between them."
)

TEMPLATES = {
    # Damage, healing and effects
    "nobody_is_everyone": "No character is standing and present, so “everyone” matches nobody.",
    "nobody_to_harm": "{named:few}: already out of the fight. Pick someone who is still in the fight.",
    "nobody_to_restore": "{named:few}: at full health already. Nothing changed.",
    "dead_not_restored": "{named:few}: dead, and cannot be healed. /combatant edit can set their health.",
    "too_many_effects": "{who} has {most} effects, which is the limit. Remove one with /effect remove.",
    "no_effects": "There is no effect on {named:few}.",
    "unknown_effect_on": "No effect on them is called {typed:quoted}. Pick {names:all}.",
    "bars_nothing": "There is no action called {typed:quoted} to prevent. After “no”, write {names:or}.",
    "action_barred": "{who} cannot use {action} now, because of {effect}.",
    "unknown_action": "There is no action called {typed:quoted}. Pick {names:all}.",
    # Bystanders
    "bystander_acts": "{who} is a bystander, with no roll, turn or point.",
    "bystander_owned": "A bystander is on the players' side, and has no player. Leave out one or the other.",
    # Goals
    "no_goals": "This fight has no goal. The GM can add one with /goal add.",
    "unknown_goal": "There is no goal called {typed:quoted}. Pick {names:or}.",
    "goal_gone": "That goal has been removed.",
    "goal_over": "{name} is over: {state}. Press Act to see what you can still do.",
    "goal_takes_no_target": "{name} is a goal, and takes no target. Leave it out.",
    "enemy_on_goal": "{who} is an enemy, and goals are the players'. /goal set changes the progress.",
    "too_many_goals": "A fight can have up to {most} goals. Remove one with /goal remove.",
    "goal_name_taken": "This fight has a goal or an action called {name} already. Pick another name.",
    # Cues
    "cues_reach_too_many": (
        "The waiting cues would affect combatants more than {most:,} times in all. Remove one that targets many: "
        "see /cue list."
    ),
    "too_many_cues": "A fight can have up to {most} cues. Remove one with /cue remove.",
    "unknown_cue": "No cue {number} is waiting. /cue list shows those that are.",
    "cue_due_already": "{typed:quoted} is already true, so the cue would trigger at once. Pick a later moment.",
    "round_has_come": "Round {round} has been rolled already. The next is “round {next}”.",
    "goal_never_fails": "{name} has no “rounds”, so it never fails. Did you mean “{name} done”?",
    "done_goal_never_fails": "{name} has no “rounds”, so it never fails, and it is done already.",
    "unknown_goal_in_cue": "There is no goal called {typed:quoted}, and no other goal fits this cue.",
    "unknown_name_in_cue": "Nobody here is called {typed:quoted}, and nobody else fits that part of the cue.",
    "when_misspelt": "{typed:quoted} is not something a cue can wait for. Did you mean {meant:quoted}?",
    "when_one_subject": "A cue waits for one combatant or one numbered group, not {typed:quoted}.",
    "not_a_when": f"{{typed:quoted}} is not something a cue can wait for. {_WHEN}",
    "not_a_then": f"{{typed:quoted}} is not something a cue can do. {_THEN}",
    "then_unfinished": f"{{typed:quoted}} is not finished. {_THEN}",
    "then_misspelt": "{typed:quoted} is not something a cue can do. Did you mean {meant:quoted}?",
    "semicolon_in_say": (
        "{typed:quoted} is not something a cue can do. If it is part of what is said, put all of that in double quotes."
    ),
    "cue_too_long": "A cue does up to {most} things. Add a second one for the same moment.",
    "not_hidden": "{name} is not hidden, so there is nothing to reveal. Hide it first: /combatant edit hidden:true.",
    "cue_amount": (
        "{typed:quoted} is not an amount. "
        "Write a number or dice; for lasting damage, write “gains Name: take 1 a round”."
    ),
    "nothing_to_lose": "Nobody has an effect called {typed:quoted}, or any other. Add it first, with /effect add.",
    "unknown_effect_lost": "Nobody has or gains an effect called {typed:quoted}. Did you mean {names:or}?",
    "comma_for_semicolon": (
        "A cue's parts are joined by semicolons. Did you mean {meant:quoted}? To have it said, put it in quotes."
    ),
    "parts_without_name": "An effect needs a name before what it does, as in “gains Empowered: {parts}”.",
    "gains_health": "For health, write “regains {amount}”.",
    "stat_misspelt": "No roll adds {typed:quoted}. Did you mean {meant}?",
    "cue_attacker": "In a cue only an enemy attacks. For damage to an enemy, write “NAME takes 2”.",
    # Stats in /roll
    "stat_needs_character": "To add {stat:quoted} I need your character's sheet. {reason:refusal} Or write the number.",
    "no_character_to_roll": "There is no fight here, and you have saved no character. Save one with /character save.",
    "no_stats_to_add": "{name} has no stats, so I cannot add {typed:quoted}. Write the number instead, as in d20+2.",
    "no_stat_to_add": "{name} has no stat called {typed:quoted}. Pick {names:all}, or write the number, as in d20+2.",
    "whose_stat": "That could be for {names:or}. Put the name after the dice, as in “d20+{stat} {first}”.",
    # Checks
    "nobody_to_check": "None of them is standing and present, so nobody can roll.",
    "not_a_check_roll": "{typed:quoted} is not a roll. Write them, with commas, like Ana=14, Bo=9.",
    "no_check_roll": "{who} has no roll in this check, or has been given one already.",
}
