"""Refusal templates of the pre-roll rules."""

from collections.abc import Callable, Mapping
from typing import Any

from bot.text.combatants import name_of
from bot.text.phrases import counted, listed

FORMATS: Mapping[str, Callable[[Any], str]] = {
    "rolls": lambda count: counted(count, "roll"),
    "dice": lambda count: "1 die" if count == 1 else f"{count} dice",
    "attacks": lambda attacks: listed((f"{n} ({name_of(by)}, {final})" for n, by, final in attacks), last="or"),
}

_OTHER_GUARDS = "{act:? Press Act to see what you can block.}{react:? Press React to see what you can block.}"
_WRONG_DIE = "{who} rolled {rolled}, which is the wrong die. Their die is {dice:or}."
_PASTE_AGAIN = "Nothing changed. Have them roll again, and paste everyone's rolls once more, with the new one."

TEMPLATES = {
    # Actions and points
    "enemies_only_attack": (
        "{who} is an enemy, and enemies cannot guard or use Defense Points. Pick a player's character."
    ),
    "unconscious": "{who} is unconscious, and cannot do that until someone heals them.",
    "still_waking": "{who} is unconscious, and cannot do that until their turn starts.",
    "no_roll": "{who} has no roll yet. Wait for the next round.",
    "action_fumbled": "{who} has fumbled, which uses this round's action. They get a new one next round.",
    "action_used": "{who} has used this round's action. They get a new one next round.",
    "no_point": (
        "{who} has no Defense Point left.{guard:? You can still defend or ward with your action: press Act.}"
        "{heal:? To heal with your action, press Act.}"
    ),
    "turn_to_come": (
        "It is not {who}'s turn yet.{guard:? Until then they can only defend or ward: press Act.}"
        "{plan:? Press Plan to pick their action in advance.}"
    ),
    "allows_no_action": "{who} can do nothing while {effect} lasts.",
    "turn_lost_to_effect": "An effect has cost {who} this round's turn. They can act again next round.",
    "no_uses_left": "{who} has no uses of {action} left; the limit is {uses} a fight.",
    "not_back_yet": "{who} can use {action} again in round {round}.",
    "too_little": "{action} costs {amount} {resource}, and {who} has {has}.",
    # A rulebook's actions
    "ability_gone": "{who} no longer has that ability.",
    "hidden_draws_attacks": "{action} would draw attacks to {who}, who is hidden. Reveal it first.",
    "not_oneself": "{action} is only for others. Pick an ally.",
    "no_heal_table": "The rulebook {book} has no Heal table. Press Act to see what you can do.",
    "not_their_role": "{action} is only for {roles:or}, and that is not {who}'s role.",
    "needs_target": "Say who {action} is for, with the option “target”.",
    "takes_no_target": "{action} only affects whoever uses it. Leave out the target.",
    "too_many_targets": "{action} can target up to {most}, and you named {count}. Pick fewer.",
    "target_hidden": "{who} is hidden, and {action} cannot reach them. Leave them out.",
    "target_down": "{who} is down, and {action} does not heal.{other:? Pick someone who is up.}",
    "opponent_down": "{who} is down already.{other:? Pick someone who is up.}",
    "for_allies": "{action} is for the user's own side, and {who} is not on it.",
    "nobody_to_reach": "There is nobody for {action} to reach{tried:?, so nothing was spent}.",
    # Attacks
    "cannot_attack": "{who} cannot attack while {effect} lasts.",
    "never_attacks": "Under the rulebook {book}, {who} never attacks. /damage deals damage without a roll.",
    "with_is_d20": "The option “with” belongs to the d20 rules. Leave it out.",
    "would_miss": (
        "{who} rolled {roll}, which misses{tried:?, so nothing was spent}."
        "{guard:? You can still defend or ward, with Act.}"
    ),
    "one_roll": "An attack has one roll under these rules. Give one number.",
    "one_enemy": "A character attacks one enemy at a time. Pick {candidates:or}.",
    "own_side": "{who} is on the attacker's own side.{other:? Pick an enemy.}",
    "defeated_already": "{who} is defeated already.{other:? Pick another enemy.}",
    "attacker_defeated": "{who} is defeated.{other:? Pick another enemy with “as”.}",
    # Guards
    "protect_enemy": "{who} is an enemy. Pick the character you want to protect.",
    "guard_gm_enemy": "The GM plays {who}, so attacks on them cannot be blocked. Guard a character instead.",
    "numbered_declaration": "The option “attack” only works with how:action or how:point. Leave it out.",
    "no_attack_yet": "No attack is coming yet. Before round 1, use {ready:?how:ready or }how:passive.",
    "falls_on_another": "Attack {number} is aimed at {taker}, not {who}." + _OTHER_GUARDS,
    "which_attack": (
        "Which attack on {who}: {attacks:attacks}? Add the option “attack”, or in Enter round “#” and its number."
    ),
    "no_attack_on": "No attack is aimed at {who} now{tried:?, so nothing was spent}." + _OTHER_GUARDS,
    "guard_cancelled": "Attack {number} was cancelled.{tried:? Nothing was spent.}",
    "guard_natural": "Attack {number} is a natural {face}, which nothing can block.{tried:? Nothing was spent.}",
    "guard_unrolled": "Attack {number} has no roll for a guard to lower.{tried:? Nothing was spent.}",
    "no_guards": "The rulebook {book} has no guards or Defense Points. /help topic:rules has its rules.",
    "guard_closed": (
        "Attack {number} can no longer be blocked: its target was healed or edited since, or it set off a GM's cue."
        "{tried:? Nothing was spent.}"
    ),
    "guard_doomed": "Attack {number} will not happen: the attacker can no longer attack.{tried:? Nothing was spent.}",
    "halved_already": "Attack {number} has been halved by a Defense Point already.{tried:? Nothing was spent.}",
    "defended_already": (
        "Attack {number} has a defender already{ward:?, but can still be warded}.{tried:? Nothing was spent.}"
    ),
    "guard_unconscious": "{who} is unconscious, and can only block a hit on themself, if that gets them back up.",
    "passive_too_late": "A passive guard can only be declared before round 1.",
    "too_many_readied": "{most} Defense Points are already readied for {who}, which is the limit. Pick someone else.",
    "readied_too_often": "One player can ready points {most} times in a round. Points already readied stay ready.",
    "too_many_warded": "A passive ward covers up to {most} characters, not {count}. Pick fewer.",
    # Healing
    "no_healing_yet": "Healing starts with round 1. Before it, the GM can set health with /combatant edit.",
    "heal_enemy": "{who} is an enemy. You can only heal characters on your own side.",
    # The GM's rolls and sheets
    "not_a_round_roll": "{typed:quoted} is not a roll. Write them, with commas, like Ana=14, Lord=17>Ana, Lord=>Bo.",
    "no_rolls_in_chat": "That text has no roll in it. Paste the game's own roll lines, or write them like Maren 13.",
    "wrong_die": f"{_WRONG_DIE} {_PASTE_AGAIN}",
    "wrong_dice": f"{_WRONG_DIE} Also the wrong die: {{others:few}}. {_PASTE_AGAIN}",
    "no_such_face": "None of those dice can show {face}: they are {dice}.",
    "rolls_nothing": "{who} rolls no die for that, since its stat is always the same. Leave the number out.",
    "target_rolls": "{who} rolls nothing here: its target rolls on Defence. Write that die like Ogre=>Ana/7.",
    "nothing_opposes": "Nobody rolls against {who} under these rules. Leave out the slash and its number.",
    "too_many_stats": "A sheet can have up to {most} stats. Clear some, as in stealth=0.",
    "no_pools": "This fight's rules have no pools. A rulebook can have them, with a line such as “Pool Mana: 6”.",
    "not_a_pool": "{typed:quoted} does not set a pool. Write it like {example}=3. This fight has {names}.",
    "above_pool": "{who} can have up to {most} {pool}. Give that or less.",
    "has_no_pool": "{who} has no {pool}. Only a role with {pool} gives it to an enemy or a bystander.",
    "no_roles": "This fight's rules have no roles. A rulebook can have them: see /rulebook new.",
    "unknown_role": "There is no role called {typed:quoted}. Pick {names:all}.",
    "picks_own_target": "{who} picks a target on their own turn. Give only the roll.",
    "hidden_has_no_roll": "{who} is hidden, and so rolls nothing. Reveal it first, or add an attack with /attack as.",
    "too_many_rolls": "{who} has {count:rolls} this round, and you gave more. Leave the rest out.",
    "too_many_set_dice": "{who} can use only {most:dice} there, and you gave {count}. Leave the rest out.",
    "die_left_out": "{typed:quoted} needs a number on each side of “&”, as in 4&15.",
    "two_slashes": "{typed:quoted} has two slashes. Put the roller's dice first and then the target's, as in 4&15/7&9.",
    "enemy_points": "{who} is an enemy, and enemies have no Defense Points. Leave out points.",
    "character_target": "Only an enemy can have a fixed target. {who} picks one each turn.",
    # Amendments
    "correction_stale": "That has changed since it was shown, so nothing was corrected. Pick it again.",
    "correction_number": "Type a whole number, such as 3. Nothing changed.",
    "amend_what": "Say what to correct: an enemy's attack with “attack”, or else what a character did with “as”.",
    "amend_attack_how": "Give a new target, roll or damage, or else cancel:true alone.",
    "amend_no_change": "Attack {number} is like that already, so nothing changed.",
    "amend_cancelled": "Attack {number} is cancelled. Use /undo, or add a new one with /attack as.",
    "amend_sealed": (
        "Attack {number} is from before the bot was upgraded, and cannot be corrected. "
        "Use /combatant edit or /undo instead."
    ),
    "damage_on_miss": "Attack {number} misses, so it has no damage to set. Give it a roll that hits as well.",
    "damage_or_reset": "Give a damage or reset_damage:true, not both.",
    "amend_enemy": "{who} is an enemy. Correct its attacks by their numbers, with the option “attack”.",
    "amend_deed_how": "A character's attack or heal keeps its roll. Give a new target, or else cancel:true alone.",
    "amend_no_deed": "{who} has no attack or heal to correct this round.",
    "amend_which_use": "{who} has acted twice. Give attack:1 for the first action, or attack:2 for the second.",
    "amend_no_point": "{who} has spent no point this round that can be corrected. /combatant edit sets points.",
    "amend_only_cancel": "Only an attack or a heal takes a new target. cancel:true takes back what {who} did.",
    "amend_same_target": (
        "{who}'s target is {target} already, so nothing changed."
        "{twice:? To correct the first of their two actions, add attack:1.}"
    ),
    "amend_patient_unhurt": "{who} was at full health at that heal. Only someone who was hurt then can be its target.",
    "amend_patient_out": "{who} was unconscious then, and could not have healed themself. Cancel the heal instead.",
    "amend_target_defeated": "{who} was defeated already when that attack was made. Its target must have been up then.",
}
