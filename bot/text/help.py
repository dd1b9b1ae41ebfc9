"""/help: how to play, and the rules in force."""

from enum import Enum, auto

from bot.rules.catalog import RULE_SETS
from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import TERATH, Rulebook
from bot.rules.core.settings import GAME_LINES, DuelMode, EmoteMode, Mode, Settings
from bot.rules.parsing.names import fold, has_prefix
from bot.text import characters
from bot.text.catalog import VOCABULARIES
from bot.text.lines import Line
from bot.text.settings import house_rules


class Asker(Enum):
    PLAYER = auto()
    GM = auto()
    NO_FIGHT = auto()


_STARTING = [
    Line("No fight is running here."),
    Line("To run one,", hint="type /encounter start. Buttons do the rest."),
    Line("To play,", "wait for your GM to start one, then press Join."),
]
_REACT = Line(
    "React", "answers an attack at any time. It is on your card or under More, and shows what each choice does.", "🛡️"
)
_BLOCK = Line("Block", "is on your card when your Defense Point can stop a hit on you.", "✋")
_PLAN = Line("Plan", "lets you pick and write before your turn, which then plays by itself.", "📝")
_PLAYING = [
    Line("Join", "puts you in the fight. I ping you when you are next, and again on your turn.", "🙋"),
    Line("On your turn,", "pick from the menu on your card or press Act. Done ends the turn.", "✍️"),
    Line("Write", "posts your emote (what your character does, in your words) and ends the turn too.", "🎭"),
    _PLAN,
    _BLOCK,
    _REACT,
    Line("More", "has Status, with everyone's health, and Undo. I'm away skips your turns until you return.", "📋"),
    Line("My character,", "in Status, keeps yours for the next fight, with a portrait.", "🪪"),
    Line(icon="🔒", hint="/privacy says what is stored about you, and lets you erase it."),
]
_RUNNING = [
    Line("Set up:", hint="type /encounter start. Players press Join, and you press Add enemies."),
    Line("Each round:", "Next round rolls the dice. Describe what the enemies do, then press Done."),
    Line("Someone is slow?", "Under More, Skip ends their turn and Away skips all of them. Act plays for them."),
    Line(
        "A mistake?",
        hint="Under More, Undo takes back the last change, and Correct changes an earlier one (pre-roll rules only). "
        "/combatant edit changes anyone's name or health.",
    ),
    Line("Tell the story:", "under More, Narrate posts at any time, as you, an enemy or a bystander."),
    Line("Need a moment?", "Hold, under More, pauses plans and timers."),
    Line("Prepare:", hint="/encounter forecast gives the odds, and /party save keeps a roster for next time."),
    Line("Set a scene:", hint="/goal add, /cue add, /effect add, /damage and /check. See /help topic:scenes."),
    Line("Your own rules:", hint="/rulebook new turns your guild's table of results into a rulebook."),
    Line(
        "Finish:",
        hint="End fight, under More, posts the recap, with Next fight on it. /encounter story gives the story "
        "for your forum, and /encounter export the log.",
    ),
]
_DUELS = [
    Line(
        "A duel",
        icon="🤺",
        hint="has players on both sides. Start it with /encounter start duel:on, and Join asks which side.",
    ),
    Line("On your turn,", "attack the other side, or guard and heal your own. At 0 health you are down."),
    Line("An attack", "on a character lands at once and has a number, so it can still be blocked, if the rules allow."),
    Line(
        "Next round", "is for anyone in the fight after round 1, unless the GM has combatants of their own on side B."
    ),
    Line("End fight", "is for them too, once one side is down and cannot block the hit."),
    Line("Changing sides:", hint="/combatant edit side: moves a character to the other side at any time."),
    Line("The GM", hint="can have anyone strike anyone, with /attack as. All of this needs the pre-roll rules."),
]
_SCENES = [
    Line("A goal", "is a progress bar. Pick it under Act: a high enough roll adds 1. It may have a time limit.", "🎯"),
    Line("An effect", "is shown beside someone's health, with what it does and how long it lasts.", "🌀"),
    Line("A check", "is rolled for you when the GM calls one, and costs nothing.", "🎲"),
    Line("A bystander", "cannot act, and needs your protection.", "🙋"),
    Line(),
    Line("For the GM"),
    Line(hint="/goal add sets a goal, and /effect add puts on a poison, a shield or just a label."),
    Line(hint="/cue add has something happen by itself, once or every few rounds. Only you see it, with /cue list."),
    Line("When:", "round 3, Ogre at half, Ogre at 5, Ogre falls, Gate done, Gate fails."),
    Line("Then:", "reveal Wolf; say It howls; Ogre gains Rage: deals +1; everyone takes 1; Ogre attacks everyone."),
    Line("Without typing:", "pick a suggestion, then tap the option again for one more part, or a variation."),
    Line(hint="/damage, /restore and /check reach one, a list or everyone. So does /attack as an enemy."),
    Line(hint="/party save keeps all of it with the enemies, and /encounter start party: loads it again."),
]
_RULEBOOKS = [
    Line("A rulebook", "is your guild's table of results as a short text. The bot then rolls and plays by it.", "📖"),
    Line("Write one:", hint="/rulebook new opens a starter in a form. Change its name and its rows, and send it."),
    Line("A table", "is a heading such as “Attack:”, then a row on each line, such as “1-9: miss” and “10+: deal 1”."),
    Line("A row reads", "7, 2-10, 18+, 5 or less, any, or natural 20; if opposed, win, tie, lose or win by 5+."),
    Line("To the target:", "deal 2, heal d4, inflict or grant an effect, defeat, or nothing."),
    Line("To the roller:", "take 1, regain 1, or gain an effect."),
    Line("After a table's name,", "in brackets: opposed, 3 targets, everyone, 2 a fight, every 3 rounds, free."),
    Line("Enemies", "roll on “Enemy attack:”, or their target on “Defence:”; with neither, they roll on Attack."),
    Line("An effect:", "“Effect Burning: take 1 a round, 2 rounds”."),
    Line("A role:", "“Role Knight: health 8, +1 on attack”. “Smite (only Knight):” is then a table for it alone."),
    Line("Play it:", hint="/encounter start rulebook: names it for one fight, and /settings rulebook: for all."),
    Line("Look it up:", hint="/rulebook show gives anyone its tables, with each row's chance."),
]
_PLANS = [
    Line("Plan", "is on the roll list of a pre-roll fight. Pick an action and write your emote, in private.", "📝"),
    Line("On your turn", "both are posted by themselves. Until then you can change or withdraw them."),
    Line("If the outcome changes", "first, the plan waits for you, and Write says why."),
    Line("Write", hint="or /emote posts one emote a round, on or after your turn. ||Spoilers|| and ~~strikes~~ work."),
    Line("A typo?", "Press More, then Emotes, to edit or remove one."),
    Line("No text is lost:", "one that was not posted is there when you next press Write, and under More, My texts."),
    Line(hint="/encounter story gives the fight with its emotes, for your forum."),
]
_GUARD_LINES = Line(detail="Cy wards Bo · Cy defends Bo #2 · Cy wards Bo with point")
_IN_A_GAME = [
    Line(
        "Players only in a game?",
        icon="🎮",
        hint="Start with /encounter start mode:eso, or your game, and add them by name.",
    ),
    Line("Each roll", "gives you lines to paste into the game. Paste rolls reads rolls that were made there."),
    Line("Enter round", "takes everyone's actions in one form, a line each, in any order:"),
    Line(detail="Ana > Ogre · Ana > Ogre (fire) · Cy heals Bo"),
    _GUARD_LINES,
    Line(detail="Ana uses Fireball on Rat 1, Rat 2 · Bo: bars the door"),
    Line("A mistake?", "Undo takes the whole form back, and Enter round opens with your text again."),
]
_BY_POST = [
    Line("Play over days:", hint="start with /encounter start mode:post. Players then go in any order."),
    Line("The timers", "remind a player after 12 hours and skip them after 24. The card shows the deadline."),
    Line("To change them,", hint="the GM gives /encounter set a remind or a skip, in minutes."),
    Line(
        "Write in Discord's own box,", "then hold your message and choose Apps, Use as my emote. That ends your turn."
    ),
    Line("A secret roll:", hint="/roll with secret:true shows the result only to you and the GM."),
]
_SHEETS = [
    Line(
        "A sheet", icon="✏️", hint="is a combatant's own numbers. The GM sets it with /combatant add or /combatant edit."
    ),
    Line("Under pre-roll,", "bonus:2 is added to each of its rolls, and damage:d6 is what its ordinary hit deals."),
    Line("stats:attack=2", "is added to that table alone. role: gives one of the rulebook's classes."),
    Line("inflicts:", "names an effect that each of its hits brings."),
    Line("abilities:", "gives up to three tables of its own. A vertical bar ends a line: Bite:|any: deal 2"),
    Line("For a form,", hint="give /combatant edit only a name, and press Abilities."),
    Line("Under d20,", hint="/d20 sheet has the class, stats, saves, AC and weapon."),
    Line("Players", hint="keep their own with a saved character. See /help topic:characters."),
]
_ROSTERS = [
    Line("Add enemies,", "under More, takes one kind of enemy on each line, such as “2x Ghoul, 2 hp”."),
    Line(
        icon="📥", hint="/combatant import adds many at once. Attach a spreadsheet, or give no option and paste a list."
    ),
    Line("A list", "has “Players:” and “Enemies:”, with lines below such as “Ana” and “3x Rat, 1 hp”."),
    Line("A table", "has a header row with Name, and any of Side, Owner, Health, Count, Attacks and Hidden."),
    Line("For sheets,", "add Role, Bonus, Damage and Stats. A cell of Stats is like attack=2, defence=1."),
    Line("If I have to guess,", "you get a draft to check, and nobody is added until you press Add."),
    Line(hint="/party save keeps a roster on the server, and /party export gives it back as a file."),
]
_FORECAST = [
    Line(icon="🔮", hint="/encounter forecast tells the GM who is likely to win, and how long it will take."),
    Line("With rounds:4", "it suggests the enemy health for a fight of that length, which one tap applies."),
    Line("It plays", "the fight many times over with plain tactics, so clever players will do better."),
]
_PRIVACY = [
    Line("Stored:", "your id and display name, your characters, your steps, and what you type into the bot.", "🔒"),
    Line("Not stored:", "what you write in Discord's chat, unless you choose Use as my emote on it."),
    Line(hint="/privacy shows what this server holds about you, gives it as a file, and erases it if you ask."),
]
_ABOUT = {
    "playing": "The buttons, and how to take a turn",
    "rules": "This fight's rules in full",
    "tables": "What each roll does",
    "roles": "The classes that you can play",
    "effects": "What each effect does",
    "guarding": "Stopping a hit on you or a friend",
    "healing": "Healing, and what happens at 0 health",
    "reactions": "Dodging and parrying",
    "dying": "What happens at 0 health",
    "conditions": "What each condition does",
    "modifiers": "Bonuses and penalties to an attack",
    "maneuvers": "Special moves",
    "situations": "Bonuses and penalties that last",
    "plans": "Writing emotes, now or ahead of your turn",
    "characters": "Keeping your character for the next fight",
    "sheets": "Giving someone their own numbers",
    "settings": "This fight's house rules",
    "gm": "Running a fight",
    "games": "Playing inside a game, such as ESO",
    "post": "Playing by post, over days",
    "rosters": "Adding many at once",
    "forecast": "Checking whether a fight is fair",
    "scenes": "Goals, effects and timed events",
    "duels": "Players against players",
    "rulebooks": "Using your guild's own rules",
    "privacy": "What is stored about you",
}
"""The topics in the menu."""
_FOR_GMS = ("sheets", "gm", "rosters", "forecast", "scenes", "rulebooks")
_ALIASES = {
    "plans": ("planning", "writing", "write", "emotes", "story"),
    "games": ("mode", "eso", "wow", "ffxiv", "swtor", "gw2"),
    "post": ("pbp", "timers", "secret"),
    "rosters": ("import", "party", "parties"),
    "scenes": ("goals", "cues", "effects", "checks", "bystanders"),
    "sheets": ("bonus", "stats", "damage", "roles", "abilities"),
    "characters": ("portraits",),
    "duels": ("pvp", "sparring", "charm", "sides"),
    "rules": ("fumbles", "free"),
}
"""Other words that lead to each page."""


def topics(rules: str, values: Settings, book: Rulebook) -> dict[str, list[Line]]:
    """Return the help pages by topic. The topics of other rule sets are prefixed with their key."""
    own = VOCABULARIES[rules].help(values, book)
    applies = {_REACT: VOCABULARIES[rules].reacts(book), _PLAN: RULE_SETS[rules].planning is not None}
    applies[_BLOCK] = "guarding" in own and values.points > 0
    playing = [line for line in _PLAYING if applies.get(line, True)]
    settings = house_rules(values, RULE_SETS[rules].settings_used(book), book)
    usual = RULE_SETS[rules].adopt(Settings())
    changed = [name for name in RULE_SETS[rules].settings_used(book) if getattr(values, name) != getattr(usual, name)]
    house = [Line(), Line("House rules in force"), *house_rules(values, changed, book)] if changed else []
    pages = {
        "playing": playing,
        **own,
        "rules": [*own["rules"], *house],
        "plans": _PLANS,
        "characters": characters.HELP,
        "sheets": _SHEETS,
        "settings": settings,
        "gm": _RUNNING,
        "games": [line for line in _IN_A_GAME if line is not _GUARD_LINES or book.guards],
        "post": _BY_POST,
        "rosters": _ROSTERS,
        "forecast": _FORECAST,
        "scenes": _SCENES,
        "duels": _DUELS,
        "rulebooks": _RULEBOOKS,
        "privacy": _PRIVACY,
    }
    for key, words in VOCABULARIES.items():
        found = own if key == rules else words.help(RULE_SETS[key].adopt(Settings()), TERATH)
        pages[key] = found["rules"]
        if key != rules:
            pages |= {f"{key} {topic}": lines for topic, lines in found.items() if topic != "rules"}
    return pages


def opening(rules: str, values: Settings, book: Rulebook, asker: Asker) -> list[Line]:
    """Return the short first page: what this member does next, and the rules in brief."""
    if asker is Asker.NO_FIGHT:
        steps = _STARTING
    else:
        steps = _gm_steps(rules, values) if asker is Asker.GM else _player_steps(values)
    return [*steps, *VOCABULARIES[rules].summary(values, book)]


def _player_steps(values: Settings) -> list[Line]:
    finish = "Then press Write to describe it, or Done." if values.emotes is EmoteMode.ON else "Then press Done."
    join = Line("Join", "puts you in the fight. I ping you on your turn.")
    turn = Line("On your turn,", f"pick from the card's menu, or press Act. {finish}")
    more = Line("More", "has Status, with everyone's health.")
    if values.mode in GAME_LINES:
        return [Line("In the game,", "read your roll in chat and emote your action. The GM enters it."), join, turn]
    if values.mode is Mode.POST:
        return [join, turn, Line("By post,", "play when you can. The card shows any deadline."), more]
    return [join, turn, more]


def _gm_steps(rules: str, values: Settings) -> list[Line]:
    rule_set = RULE_SETS[rules]
    set_up = Line("Set up:", "players press Join. Press Add enemies, then Roll round 1.")
    each_round = Line("Each round:", "describe the enemies' turn and press Done. When all have gone, press Next round.")
    more = Line("More", f"has Skip, Undo{', Correct' if rule_set.presentation.corrections else ''} and End fight.")
    if values.duel is DuelMode.ON:
        set_up = Line("Set up:", "players press Join and pick a side. Then press Roll round 1.")
        each_round = Line("Each round:", "when all have gone, press Next round.")
    elif values.mode in GAME_LINES:
        set_up = Line("Set up:", hint="list both sides with /combatant import, then press Roll round 1.")
        enter = "Enter round" if rule_set.planning else "Act"
        each_round = Line("Each round:", f"paste my lines into the game, and record what players do with {enter}.")
    by_post = [Line("By post,", "the timers remind and skip late players.")] if values.mode is Mode.POST else []
    return [set_up, each_round, *by_post, more]


def menu(rules: str, values: Settings, book: Rulebook, asker: Asker) -> dict[str, str]:
    """Return the topics that concern this member, each with what it covers."""
    in_use = {"games": values.mode in GAME_LINES, "post": values.mode is Mode.POST, "duels": values.duel is DuelMode.ON}
    found = [topic for topic in topics(rules, values, book) if topic in _ABOUT]
    if asker is Asker.PLAYER:
        found = [topic for topic in found if topic not in _FOR_GMS and in_use.get(topic, True)]
    return {topic: _ABOUT[topic] for topic in found}


def heading(topic: str) -> str:
    return "GM" if topic == "gm" else topic.capitalize()


def page(rules: str, values: Settings, book: Rulebook, topic: str) -> list[Line]:
    pages = topics(rules, values, book)
    key = fold(topic)
    found = [name for name in pages if fold(name) == key] or [name for name in pages if has_prefix(fold(name), key)]
    found = found or [name for name in pages if key in fold(name)]
    found = found or [name for name, words in _ALIASES.items() if any(word.startswith(key) for word in words)]
    if "rules" in found:  # and not "rulebooks"
        found = ["rules"]
    if len(found) != 1:
        raise Refusal("pick_a_topic", topics=found or list(pages))
    return [Line(heading(found[0])), *pages[found[0]]]
