"""Why a request is refused, and what to do instead. Each rule set adds templates of its own.

A template's values are formatted as `{who}`, or as `{who:state}` with one of the `_FORMATS`.
Advice that may not apply is written `{other:? Pick another.}`, and is shown only if that value is True.
Every template also gets `tried`, which is False when the refusal explains a plan that has not been played.
"""

from collections.abc import Callable, Mapping
from string import Formatter
from typing import Any

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import CombatantView
from bot.rules.core.state import Side
from bot.text import characters, effects
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name_of, state_word
from bot.text.lines import literal
from bot.text.phrases import capital, listed, quoted, timer
from bot.text.rulebooks import errors
from bot.text.scenes import refusals as scenes
from bot.text.settings import ZEROES

_SHARED = {
    # The encounter
    "no_fight": "There is no fight in this channel. Start one with /encounter start.",
    "too_many_open": "You have {most} fights open on this server, which is the limit. End one with /encounter end.",
    "no_planning": "Plans only work under the pre-roll rules. Here, write on your turn.",
    "plan_before_roll": "You can plan once the round is rolled, when you know your roll.",
    "plan_not_yours": "Only {who}'s player can plan for them. Not even the GM can read or change a plan.",
    "plan_nobody": "You have nobody to plan for. A GM plans only their own characters, and those that nobody owns.",
    "plan_away": "{who} is marked away, so their turn will be skipped. Press More, then Back.",
    "plan_down": "{who} will be down by their turn, so there is no turn to plan.",
    "plan_fumbles": (
        "{who} fumbles as their turn starts and will go down, so there is no turn to plan."
        "{writes:? Once that has happened, press Write or use /emote to describe it.}"
    ),
    "plan_falls": (
        "An effect will knock {who} down as their turn starts, so there is no turn to plan."
        "{writes:? Once that has happened, use /emote to describe it.}"
    ),
    "plan_barred": "{who} will lose their turn to {effect}, so there is no turn to plan.",
    "plan_has_no_turn": "{who} has no turn left this round, so there is nothing to plan.",
    "more_targets_of_another": "“More targets” is for the action picked above it. Press Write, and pick again.",
    "plan_replaced": "You have changed that plan since. Press Plan to see the current one.",
    "plan_target_gone": "Its target is no longer in the fight.",
    "plan_which_action": "A plan's action is one of {actions:or}.",
    "plan_needs_target": "Say who to {action}, with the option “target”.",
    "plan_takes_no_target": "The action “{action}” takes no target.",
    "plan_waits": "That plan's outcome has changed. Press Plan to see how.",
    "by_your_turn": "By the time your turn comes: {reason:refusal}",
    "no_plan": "{who} has no plan this round.",
    "cancel_or_plan": "To withdraw a plan, give “cancel” without an action or an emote.",
    "too_many_plans": "A round can have up to {most} plans. Write on your turn instead.",
    "no_chat_log": "No chat log is set in the config file. Set chat_log under [game], and restart the bot.",
    "owner_only": "Only the bot's owner can have it follow their game.",
    "following_already": "I am following your game in this fight already.",
    "following_another": "I am following your game in another fight. Press More there, and then Stop following.",
    "not_following": "I am not following your game in this fight.",
    "chat_log_missing": "There is no chat log at {path}. Type /chatlog in the game, or correct game.chat_log.",
    "chat_log_unreadable": "I cannot read the chat log at {path} ({reason}).",
    "follow_not_started": "{reason:refusal} Then press Follow my game again.",
    "follow_interrupted": "{reason:refusal} The fight goes on, and I will read the log as soon as I can.",
    "tag_refused": "{who}'s tag {tag:quoted} was not played: {reason:refusal}",
    "emote_spans_rounds": "{who} finished an emote that was begun in the last round, so it was not recorded.",
    "namesake_in_game": (
        "Someone whose first name is {who} has emoted, and I did not record it. "
        "If that is your {who}, give them their whole name from the game, with /combatant edit and its option rename."
    ),
    "too_many_game_emotes": "{who}'s emote was not recorded, because {most} are waiting for their turns already.",
    "entry_unreadable": "Nothing was played, because I cannot read:\n{mistakes:refusals}",
    "about_line": "{line:quoted}: {reason:refusal}",
    "entry_kept": "{reason:refusal}\nYour text is kept: press Enter round.",
    "entry_too_long": "You can enter up to {most:,} characters at once. Enter the round in parts.",
    "entry_of_another_round": "That form was for another round, so nothing was played.",
    "line_has_no_action": (
        "Write a name and an action, such as “Ana > Ogre”, “Cy heals Bo”, “Cy uses Bolt on Rat” or “Bo: bars the door”."
    ),
    "line_needs_target": "{action} needs a target.",
    "line_not_a_character": "{who} is not a player's character. Start the line with the name of who acts.",
    "line_of_a_player": "{who}'s player is on Discord, and takes their own turn.",
    "round_moved_on": "That was for round {round}, and the fight has moved on.",
    "emotes_off": "Emotes are off in this fight, so write in the channel or the game, and press Done.",
    "emote_too_soon": "It is not {who}'s turn yet.",
    "emote_can_plan": (
        "It is not {who}'s turn yet. Press Plan or Write to prepare it, and it will be posted on their turn."
    ),
    "emote_too_late": "{who}'s turn is over, and this round's emote is posted. To edit it, press More, then Emotes.",
    "plan_too_late": "{who}'s turn is over for this round.",
    "hidden_cannot_speak": (
        "{who} is hidden, and speaking would give it away, so nothing was posted. "
        "Narrate as the GM instead, or reveal it first with /combatant edit hidden:false."
    ),
    "message_not_yours": "That message is not yours. Use this on one that you wrote yourself, under your own name.",
    "message_has_no_text": "That message has no text to put in the story.",
    "message_before_fight": "That message is from before this fight began. Write a new one, and use that.",
    "message_used": "That message is in the story already, so nothing changed.",
    "message_too_soon": "It is not {who}'s turn yet. When it is, choose Use as my emote on that message again.",
    "message_forgotten": "That question has expired. Hold your message and choose Use as my emote again.",
    "emote_blank": "That emote is empty.",
    "emote_too_long": "An emote can have up to {most} characters, and that one has {length}.",
    "may_not_write": "You cannot send messages in this channel right now, so I cannot post text or a name for you.",
    "no_such_emote": "That message is not an emote from a fight, or it has been deleted.",
    "emote_not_yours": "Only its writer, a GM or a moderator can change an emote.",
    "mend_not_yours": "Only its writer can edit an emote.",
    "mend_too_long": "The new text does not fit in the emote's messages. Shorten it a little.",
    "emote_not_changed": (
        "Discord would not let me change that message, so nothing changed. Try again. If a moderator has to delete it, "
        "also delete it under More → Emotes, to remove it from the story."
    ),
    "held_already": "The fight is already on hold.",
    "not_held": "The fight is not on hold.",
    "nothing_to_hold": "It is nobody's turn, so there is nothing to put on hold.",
    "already_open": "This channel has a fight already. See it with /status; its GM can end it with /encounter end.",
    "next_not_yours": "Only a GM of this channel's last fight can continue it. Use /encounter start for a new one.",
    "next_too_soon": "This channel's fight is not over. End it first, with /encounter end.",
    "wounds_without_party": "The option “wounds” needs a party. Add party:last, or use /encounter next.",
    "no_earlier_fight": "You were not a GM of any of this channel's 20 previous fights.",
    "over": "This fight is over. Start another with /encounter start.",
    "over_unless_undone": "This fight is over. Start another with /encounter start, or the GM can /undo the end.",
    "not_begun": "The fight has not begun. Wait for the GM to roll round 1 with /preroll.",
    "other_rules": "This fight uses the {rules:title} rules, which have no such command. {rules:pointer}",
    "not_in_a_server": "Fights take place in a server. Use this in one of its channels.",
    "old_command": "Your Discord shows an old version of that command. Restart the app, and try again.",
    "old_encounter": "That button is from an earlier fight, so nothing changed. Use /status for the current buttons.",
    "pick_a_topic": "Pick a topic from {topics:all}.",
    # GMs
    "gm_only": "Only the GM and assistants can {action:gm_action}.",
    "gm_eyes_only": "Only the GM and assistants can {action:gm_action}. /status shows what you may see.",
    "gm_role": "On this server only members with the GM role can run fights. Ask a server manager for it.",
    "not_a_gm": "They are not a GM of this fight.",
    "gm_already": "They are a GM of this fight already.",
    "starter_stays": "Whoever started a fight stays its GM, unless they step down or a server manager says so.",
    "last_gm": "A fight needs a GM. Name another assistant first.",
    "too_many_gms": "A fight has up to {most} GMs. Remove one first.",
    "bot_as_gm": "A bot cannot run a fight. Pick a person.",
    # The self-test
    "selftest_manager_only": "The self-test needs the Manage Server permission. Ask a server manager to run it.",
    "selftest_in_fight": "This channel has an open fight, and the self-test posts a lot. Run it in a spare channel.",
    "selftest_running": "A self-test is already running on this server. Try again in a minute.",
    # Settings
    "manager_only": (
        "Server settings need the Manage Server permission. A GM can change one fight's settings with /encounter set."
    ),
    "setting_choice": "{name} must be {choices:or}.",
    "setting_range": "{name} must be from {lowest:,} to {highest:,}, not {value}.",
    "setting_range_or_off": "{name} must be from {lowest:,} to {highest:,}, or 0 for {name:zero}, not {value}.",
    "timer_range": "{name} is in minutes, and must be from {lowest:,} to {highest:,} ({highest:timer}), "
    "or 0 for never, not {value}.",
    "reminder_too_late": "The turn would be skipped after {skip:timer}, before its reminder after {remind:timer}. "
    "Make remind smaller, or 0.",
    "settings_fixed": "{names} can only change before round 1. Set that in your next fight.",
    "settings_unused": "The {rules:title} rules do not use {names:or}. Leave that out.",
    "settings_not_in_book": "The rulebook {book} does not use {names:or}. Leave that out.",
    "shares_its_die": "Attack {number} shares its die with an earlier one. Publish, then use Correct, under More.",
    "nobody_for_columns": "Nobody from that import is in the fight now, so nothing changed.",
    "sheet_unused": "The {rules:title} rules have no {names:or}. Leave that out.",
    # What people type
    "out_of_range": "{what:Noun} must be from {lowest:,} to {highest:,}, not {value}.",
    "not_a_number": "{what:Noun} must be a whole number from {lowest:,} to {highest:,}, not {typed:quoted}.",
    "blank": "{what:Noun} cannot be blank. Type at least one letter.",
    "too_long": "{what:Noun} can have up to {longest} characters, and {typed:quoted} has {length}. Shorten it.",
    "several_damage_types": "An attack has one damage type, not {typed:quoted}. Pick {kinds:or}.",
    "all_is_no_type": "An attack has one damage type, such as fire. “all” is for weak, resist and immune.",
    "too_many_damage_types": "A list can have up to {most} damage types. Leave some out.",
    "list_too_long": (
        "A list can have up to {most:,} items. Name each once, or a whole numbered group without its numbers."
    ),
    "dice_too_long": "A dice roll can have up to {longest} characters. Write something shorter, such as 2d6+3.",
    "not_dice": "{typed:quoted} is not a dice roll. Write it like d20, 2d6+3 or 4d6kh3.",
    "not_one_roll": "{typed:quoted} looks like more than one roll. Write one roll and its label, like d20+2 climbing.",
    "too_many_dice": "Up to {most:,} dice can be rolled at once. Use fewer.",
    "not_a_die": "{typed:quoted} is not a die. Write it like d20, 2d6 or 1-999.",
    "not_a_stat": "{typed:quoted} is not a stat. Write them like attack=2, defence=-1, magic=d12, stealth=always 11.",
    "stat_twice": "The stat {name:quoted} is there twice. Give it once.",
    # Who is meant
    "no_longer_here": "They are no longer in this fight. Press Status to see who is.",
    "ambiguous_beginning": "{typed:quoted} could be {names:all}. Type more of the name.",
    "ambiguous_name": "That could be {candidates:or}. Type more of the name.",
    "one_at_a_time": "That takes one at a time. Pick {candidates:or}.",
    "nobody_to_pick": "There is nobody to pick yet. Players press Join, and the GM presses Add enemies.",
    "unknown_name": "Nobody here has that name. Pick from {candidates:or}.",
    "unknown_name_repeated": "Nobody here is called {typed:quoted}. Pick from {candidates:or}.",
    "unknown_attack": "There is no attack {number} this round. Check the numbers in the round's list of rolls.",
    "not_yours": "{who} is not your character. Only its player or the GM can act for it.",
    "no_character": "You have no character in this fight. Press Join, or use /join.",
    "stat_sheet_waits": (
        "{name}'s sheet is waiting for the GM, so I cannot add {typed:quoted} yet. Write the number, as in d20+2."
    ),
    "gm_stat_roll": "To roll for a combatant that is not your own character, use /check with the option “who”.",
    "several_stats": "{typed:quoted} names more than one stat. Name only the one to add: {names:or}.",
    "character_hidden": "The GM has hidden your character for now. You can play again once they reveal it.",
    "say_who_acts": "Say who acts, with the option “as”.",
    "say_which_acts": "Say who acts, with the option “as”: {candidates:or}.",
    # The roster
    "nobody_to_add": "There is nobody to add. Give at least one name.",
    "fight_full": "A fight can have up to {most} combatants. Remove some, or add fewer.",
    "too_many_left": (
        "A round can have up to {most:,} combatants, counting those who have left or changed sides. "
        "Roll the next round first, or /undo their removal."
    ),
    "too_many_attacks": (
        "A fight can have up to {most} attacks a round, and that would make {count:,}. "
        "The GM can give fewer attacks, or keep some combatants hidden until others fall."
    ),
    "too_many_attacks_made": (
        "A round can have up to {most} attacks, counting extra ones. The GM can roll the next round."
    ),
    "too_much_text": "That is too much text for one fight. Shorten names, traits or abilities, or add fewer.",
    "too_much_own_text": "That is too much text for one player's characters. Use shorter names and sheets.",
    "round_full": "This round has reached its limit of changes. Finish it, or the GM can /undo some or roll the next.",
    "too_many_seats": "One player can join with up to {most} characters.",
    "second_character_late": (
        "You are already in this fight as {own}. It has begun, so only the GM can give you another character."
    ),
    "removed_by_gm": "The GM has removed your character from this fight.",
    "join_after_erasure": "A player of this fight has erased their data, so only a GM can add newcomers now.",
    "joined_already": "You are already in this fight as {own}. For another character, use /join with a name.",
    "name_taken": "{who} is in this fight already. Remove or rename that one, or use another name.",
    "name_not_free": "That name cannot be used in this fight. Use /join with another name.",
    "enemy_with_player": "{name} is the GM's enemy. Move it with side:players first, and then give it a player.",
    "side_needs_duel": "Players choose a side only in a duel. Leave out “side”, or ask the GM to set duel:on.",
    "needs_side": "Say which side you join, with the option “side”.",
    "claimed_on_other_side": "{who} is on the other side, and only the GM can change that. Join on that side.",
    "duel_undecided": "{waiting:few} can still block the hit. Until then, only they or the GM can end the fight.",
    "nothing_to_edit": "Say what to change, with an option such as health:3.",
    "forecast_has_rivals": "The forecast cannot give chances for a fight with characters on both sides.",
    "roll_waits_for_block": "{who} can still block the hit. They, or a GM, can roll the next round.",
    "rivals_need_preroll": "Players on both sides need the pre-roll rules. Start a fight with rules:preroll for that.",
    "nobody_to_swap": "Those have been swapped or removed already, or have players. Use /combatant edit side instead.",
    "rename_one": "Only one combatant can be renamed at a time. Name just one.",
    "health_above_maximum": "{who}'s health must be from 0 to {most:,}, not {value}. To go higher, set max_health too.",
    "health_below_0": "“health” is what {who} has left, from 0 to {most:,}. To take {loss} off, write health:{left}.",
    "one_action": (
        "Under the {rules:title} rules a character has one action a round. The option “attacks” is for enemies."
    ),
    "all_here_already": "{known}: in this fight already, so nothing changed.",
    "position_across_sides": "A position counts within one side. Move players and enemies separately.",
    # Turns
    "old_button": (
        "That button is from an earlier turn, so nothing changed. Now up: {turn}. Use /status for the current buttons."
    ),
    "old_button_between_turns": (
        "That button is from an earlier turn, so nothing changed. It is nobody's turn. "
        "Use /status for the current buttons."
    ),
    "round_over": "The round is over. The GM rolls the next one with /preroll or Next round.",
    "not_your_turn": "It is not your turn. Now up: {turn}.{to_come:? You will be pinged for yours.}",
    "part_done": "Your part of this turn is done. Still waiting for {waiting:few}.",
    "part_done_can_skip": (
        "Your part of this turn is done. Still waiting for {waiting:few}. Press Skip to end it for everyone."
    ),
    "no_turn_this_round": "{who} has no turn until the next round.{other:? Pick someone else.}",
    "hidden_has_no_turn": "{who} is hidden, and so takes no turn. Reveal it with /combatant edit hidden:false.",
    "cannot_take_turn": "{who} cannot take a turn now, and would be skipped.{other:? Pick someone else.}",
    "marked_already": "That has been done already. Press Status to see who is away.",
    "away_already": "You are already marked away. To come back, take an action or use /away back:true.",
    "not_away": "You are not away.",
    "all_away": "Every character is away already.",
    "no_character_to_mark": "You have no character in this fight. Mark someone with /combatant edit away:true.",
    # Rounds
    "empty_fight": "Nobody is in this fight yet. Players press Join, and the GM presses Add enemies.",
    "round_not_over": (
        "Round {round} is not over. Now up: {turn}. Finish it with /next, or end it early with /preroll force:true."
    ),
    "draft_gone": (
        "That draft has been changed or published, so nothing changed. /preroll review:true shows the current one."
    ),
    "draft_changed": "The draft has changed, so that did nothing. Here is the current one.",
    "enemies_attack_players": "{who} is an enemy, and enemies attack the players' side. Pick a character.",
    # Acting
    "no_action_yet": "You cannot act until the GM rolls round 1.",
    "misses_already": "Attack {number} misses already.{tried:? Nothing was spent.}",
    "full_health": "{who} is at full health{tried:?, so nothing was spent}.{other:? Pick someone who is hurt.}",
    "pick_who_first": "Pick who attacks first.",
    "stale_block": "That Block button is out of date, so no point was spent. Here are the current choices.",
    "block_not_yours": "That Block is for someone else's character, so no point was spent. Here is what you can do.",
    "block_for_whom": "More than one character can block.",
    "stale_choice": "That choice is out of date, so nothing changed. Here are the current choices.",
    "needs_more": "I need one more answer for that. Please try again.",
    "claimed_already": "Someone has claimed that character already. Press Join again.",
    "turn_moved_on": "The turn moved on just as you sent that, so nothing changed. Now up: {turn}.",
    "forecast_overtaken": "The players or enemies have changed since that forecast. Ask for a new one.",
    # Questions: see CONFIRMATIONS
    "sure_to_end_for_all": "This turn is still waiting for {waiting:few}. End it for all of them?",
    "sure_of_unused_hit": "{unused:few} can still attack, with Act. Done ends the turn for all your characters.",
    "sure_to_go_away": "This is someone else's turn, and only a GM can mark them away. Mark {own} away?",
    "sure_without_players": "Nobody has joined the players yet. Roll without them?",
    "sure_without_list": "Your list has not been added yet: press Add under it first. Roll without it?",
    "sure_with_all_hidden": "Every enemy is hidden, and does nothing until you press More, then Reveal. Roll anyway?",
    "sure_of_last_chance": (
        "{doomed:few} can still block the hit and get back up, with React. If you go on, they lose that chance."
    ),
    # Undo
    "nothing_to_undo": "There is nothing to undo. To end the whole fight, the GM can use /encounter end.",
    "undo_overtaken": (
        "Something else has happened since, so nothing was undone. Press Undo again to see the last change."
    ),
    "nothing_to_undo_yet": (
        "There is nothing to undo. To choose again between Rested and As they are, use /encounter end now, "
        "then Next fight: no wound is lost."
    ),
    "undo_not_yours": "The last change was not yours.",
    "undo_rolled": "Dice were rolled for that, so only the GM can undo it.",
    # Parties
    "parties_in_fight": "Only the GM and assistants can use saved parties during a fight.",
    "no_parties": "This server has no saved party. Add combatants to a fight, then use /party save.",
    "unknown_party": "There is no party called {typed:quoted}. Pick from {names:or}.",
    "party_secret": "{name} contains a GM's secrets. Whoever saved it can share it, using /party save shared:true.",
    "no_last_party": "This channel has no earlier players. Start without a party, and let people Join.",
    "party_called_last": "The name “last” always means a channel's previous players. Pick another.",
    "nobody_to_save": "There is nobody to save. Add combatants first.",
    "too_many_parties": "A server keeps up to {most} parties. Make room with /party delete.",
    "too_many_ownerless_rulebooks": (
        "One member keeps up to {most} rulebooks on a server, and those saved by members who have erased their data "
        "count too ({count} here). A server manager can delete those with /rulebook delete."
    ),
    "too_many_own_parties": (
        "One member keeps up to {most} parties on a server, counting any saved by members who have erased their data. "
        "You or a server manager can make room with /party delete."
    ),
    "party_too_large": "That is too much for one party. Save one side, or shorten its names and traits.",
    "scene_too_large": (
        "Counting used cues and those who left, that is more than a fight can start with: {cues} cues, "
        "{goals} goals and {combatants} combatants. Add wounds:true to save it as it is now."
    ),
    "party_gone": "That party has been deleted since, so nothing changed.",
    "party_rulebook_gone": (
        "{name} was prepared for the rulebook {book}, which this server no longer has. Which should it use? "
        "Start again with the option “rulebook” set to {names:or}. “none” means Terath's rules."
    ),
    "party_overwrite": "Only whoever saved {name}, or a server manager, can overwrite it. Pick another name.",
    "party_delete": "Only whoever saved {name}, or a server manager, can delete it. Ask them.",
    # Imports
    "file_or_text": "Give a file or a text, not both.",
    "file_too_large": "A roster file can be up to 1 MB. Save just the roster's sheet as CSV, and import that.",
    "draft_too_large": "That roster is too long to keep as a draft. Import it in parts.",
    "file_not_given": "I could not download that file from Discord, so nothing changed. Please try again.",
    # The forecast
    "forecast_needs_players": (
        "A forecast needs players who are standing, and neither hidden nor away. "
        "Let players /join, or bring some in with /combatant edit."
    ),
    "forecast_needs_enemies": (
        "A forecast needs enemies who are standing, and neither hidden nor away. "
        "Add some with /combatant add, or bring some in with /combatant edit."
    ),
    "own_forecast_running": "Your last forecast is still running. Ask again when it has arrived.",
    "forecasts_busy": "The bot is busy with other forecasts. Ask again in ten seconds.",
    # The story
    "story_not_yours": "The story is for those who took part in this fight. Ask one of them for a copy.",
}

TEMPLATES: Mapping[str, str] = {
    **characters.TEMPLATES,
    **_SHARED,
    **scenes.TEMPLATES,
    **effects.TEMPLATES,
    **errors.TEMPLATES,
    **{name: template for words in VOCABULARIES.values() for name, template in words.refusals.items()},
}

NO_GM = "This fight has no GM now. A server manager can name one with /encounter assistant."
NOTHING_ADDED = "Nothing was added."

GM_ADVICE = {
    "gm_only": "Ask them, or see /help for what you can do.",
    "too_many_seats": "Ask the GM to add another for you.",
    "removed_by_gm": "Ask them to add you again.",
    "join_after_erasure": "Ask them to use /combatant add or /combatant edit, with the option “player”.",
    "undo_not_yours": "Ask the GM to /undo it.",
    "undo_rolled": "Ask them.",
    "parties_in_fight": "Ask them.",
    **dict.fromkeys(("already_open", "next_not_yours", "over_unless_undone", "gm_eyes_only", "nothing_to_undo"), ""),
    **dict.fromkeys(("not_begun", "no_action_yet", "no_healing_yet", "round_over", "no_turn_to_hand", "no_goals"), ""),
    **dict.fromkeys(("not_yours", "emote_not_yours", "character_hidden", "second_character_late", "past_healing"), ""),
    **dict.fromkeys(("sheet_waits", "stat_sheet_waits", "type_stays", "no_attacks"), ""),
    **dict.fromkeys(("nobody_to_pick", "round_full", "too_many_attacks", "too_many_attacks_made"), ""),
}
"""The refusals that need a GM to act, each with any closing advice. In a fight without a GM, NO_GM replaces it."""

CONFIRMATIONS = {
    "sure_to_forget": "Delete it",
    "sure_to_end_for_all": "End it for all",
    "sure_of_unused_hit": "End anyway",
    "sure_to_go_away": "I'm away",
    "sure_without_players": "Roll anyway",
    "sure_without_list": "Roll anyway",
    "sure_with_all_hidden": "Roll anyway",
    "sure_of_last_chance": "Go on anyway",
}
"""The button that answers each question with yes."""

# These replace the templates of the same names in a fight with characters on both sides.
WITH_RIVALS = {
    "one_enemy": "A character attacks one opponent at a time. Pick {candidates:or}.",
    "own_side": "{who} is on the attacker's own side.{other:? Pick an opponent.}",
    "defeated_already": "{who} is defeated already.{other:? Pick another opponent.}",
    "enemies_attack_players": "{who} is on the attacker's own side. Pick a character on the other side.",
    "protect_enemy": "{who} is on the other side. Pick the ally you want to protect.",
    "heal_enemy": "{who} is on the other side. You can only heal an ally.",
    "enemy_on_goal": "{who} is on side B, and goals are side A's. /goal set changes the progress.",
    "cue_attacker": "In a cue only the GM's own combatants attack. For damage, write “NAME takes 2”.",
    "amend_what": "Say what to correct: a numbered attack with “attack”, or else what a character did with “as”.",
    "position_across_sides": "Characters and the GM's combatants have separate orders. Move them separately.",
    "round_over": "The round is over. Next round rolls the next one.",
}

NOUNS = {
    **effects.NOUNS,
    **errors.NOUNS,
    **{noun: noun for noun in ("attacks", "damage", "health", "points", "rounds")},
    **{noun: f"a {noun}" for noun in ("class", "condition", "d20", "maneuver", "save", "situation", "stat", "weapon")},
    **{noun: f"a {noun}" for noun in ("description", "label", "name", "round", "title")},
    **{noun: f"the {noun}" for noun in ("amount", "bonus", "count", "dc", "penalty", "position")},
    "a_modifier": "a modifier",
    "ac": "AC",
    "a_roll": "that roll",
    "a_stat": "a stat",
    "check_name": "what is checked",
    "cue_interval": "the number of rounds",
    "percentage": "a percentage",
    "cue_then": "what a cue does",
    "cue_when": "a cue's “when”",
    "goal_name": "a goal's name",
    "goal_needs": "what a goal needs",
    "progress": "its progress",
    "attack_modifier": "an attack modifier",
    "damage_type": "a damage type",
    "dice_bonus": "the number added to dice",
    "dice_count": "the number of dice",
    "dice_kept": "the number of dice kept",
    "dice_sides": "a die's sides",
    "fight_length": "the whole fight's length in rounds",
    "max_health": "maximum health",
    "modifiers": "the sum of modifiers",
    "needs": "the number needed",
    "party_name": "a party's name",
    "stat_name": "a stat's name",
    "the_modifier": "the modifier",
}

GM_ACTIONS = {
    "accept_sheets": "accept a player's sheet",
    "add_combatants": "add combatants",
    "amend": "correct an attack or a heal",
    "attack_own_side": "have someone attack their own side",
    "enter_round": "enter a round",
    "call_check": "call for a check",
    "deal_damage": "deal damage outside an attack",
    "restore_health": "restore health",
    "set_cues": "set cues",
    "set_effects": "add or remove effects",
    "set_goals": "set goals",
    "call_rest": "call a rest",
    "change_settings": "change the fight's settings",
    "change_sheet_late": "change a sheet once the fight has begun",
    "edit_beyond_sheet": "change more of a character than its bonus, damage, stats, role and abilities",
    "edit_combatants": "edit combatants",
    "end_encounter": "end the fight",
    "export": "export a fight",
    "follow_game": "follow a game",
    "forecast": "see a forecast",
    "game_chat": "get the lines for game chat",
    "give_turn": "give the turn to someone",
    "hold": "put the fight on hold or resume it",
    "narrate": "narrate",
    "import_roster": "import a roster",
    "mark_away": "mark someone else away",
    "name_assistants": "name assistants",
    "remove_combatants": "remove combatants",
    "review_round": "review a round",
    "roll_round": "roll a round",
    "resize_the_wounded": "give a wounded character a role with other health",
    "save_party": "save a party",
    "set_conditions": "set conditions",
    "set_damage": "set the damage",
    "set_dice": "set dice",
    "set_situations": "set situations",
    "skip_turn": "skip a turn",
    "test_morale": "test morale",
    "write_others_sheet": "write someone else's sheet",
}


def _plain(value: object) -> str:
    """Format a value. Any other type is an error, so that an unredacted combatant is never shown."""
    match value:
        case CombatantView():
            return literal(name_of(value))
        case Side():
            return f"the {value}"
        case str() | int():
            return literal(str(value))
        case tuple() | list():
            return listed(map(_plain, value))
    raise TypeError(f"A refusal cannot show a {type(value).__name__}")


_FORMATS: Mapping[str, Callable[[Any], str]] = {
    "": _plain,
    ",": lambda value: f"{value:,}",
    "or": lambda values: listed(map(_plain, values), last="or"),
    "few": lambda values: listed(map(_plain, values), 6),
    "all": lambda values: listed(map(_plain, values), 25, "or"),
    "quoted": lambda typed: literal(quoted(typed)),
    "state": lambda combatant: state_word(combatant.health_view),
    "noun": NOUNS.__getitem__,
    "Noun": lambda key: capital(NOUNS[key]),
    "refusals": lambda inner: "\n".join(map(explain, inner)),
    **errors.FORMATS,
    "gm_action": GM_ACTIONS.__getitem__,
    "timer": timer,
    "zero": ZEROES.__getitem__,
    "title": lambda rules: VOCABULARIES[rules].title,
    "pointer": lambda rules: VOCABULARIES[rules].pointer,
    **{name: formatter for words in VOCABULARIES.values() for name, formatter in words.formats.items()},
}


class _TemplateFormatter(Formatter):
    def __init__(self, *, tried: bool, rivals: bool) -> None:
        self._tried, self._rivals = tried, rivals

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("?"):
            return format_spec[1:] if value is True else ""
        if format_spec == "refusal":
            return explain(value, tried=self._tried, rivals=self._rivals)
        return _FORMATS[format_spec](value)


def reason(refusal: Refusal, *, no_gm: bool = False, tried: bool = True, rivals: bool = False) -> str:
    """Return why a request was refused, with its line number if it came from a list."""
    template = TEMPLATES[refusal.template]
    if rivals := rivals or "rivals" in refusal.values:
        template = WITH_RIVALS.get(refusal.template, template)
    text = _TemplateFormatter(tried=tried, rivals=rivals).vformat(template, (), {**refusal.values, "tried": tried})
    if refusal.template in GM_ADVICE:
        text = f"{text} {NO_GM if no_gm else GM_ADVICE[refusal.template]}".rstrip()
    return text if refusal.line is None else f"Line {refusal.line}: {text}"


def explain(refusal: Refusal, *, no_gm: bool = False, tried: bool = True, rivals: bool = False) -> str:
    """Return the whole message for a refusal. Set `no_gm` if the fight's only GM has erased their data."""
    text = reason(refusal, no_gm=no_gm, tried=tried, rivals=rivals)
    return text if refusal.line is None else f"{text} {NOTHING_ADDED}"
