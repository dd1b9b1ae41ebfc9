"""/help: how to play, and the rules in force."""

from bot.rules.catalog import RULE_SETS
from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import TERATH, Rulebook
from bot.rules.core.settings import Settings
from bot.rules.parsing.names import fold, has_prefix
from bot.text import characters
from bot.text.catalog import VOCABULARIES
from bot.text.lines import Line
from bot.text.phrases import listed
from bot.text.settings import house_rules

_REACT = Line("React", "works at any time, and shows what each choice would do before you pick it.", "🛡️")
_PLAYING = [
    Line("Join", "puts you in the fight. You are pinged when you are next, and again when you are up.", "🙋"),
    Line("On your turn,", "pick from the menu on your card or press Act. Done ends the turn.", "✍️"),
    Line("Write", "posts your emote under your character's name, and ends the turn too.", "🎭"),
    Line("Plan", "lets you pick and write before your turn, which then plays by itself. Pre-roll only.", "📝"),
    _REACT,
    Line("Status", "shows everyone's health. More has Undo, and marks you away until you act again.", "📋"),
    Line("My character,", "in Status, keeps yours for the next fight, with a portrait.", "🪪"),
    Line(icon="🔒", hint="/privacy says what is stored about you, and lets you erase it."),
]
_RUNNING = [
    Line("Set up:", hint="/encounter start, then /combatant add or /combatant import. Players press Join."),
    Line("Each round:", "Next round rolls it. Narrate the enemies, then press Done."),
    Line("Keep it moving:", "More has Skip, Away, Undo and Review. Act plays for whoever is up."),
    Line(
        "Fix a slip:",
        hint="Undo takes back the last step, and /amend corrects an earlier one. /combatant edit does the rest.",
    ),
    Line("Tell it:", "Write narrates. Hold stops plans and timers while you think; it is under More."),
    Line("Prepare:", hint="/encounter forecast gives the odds, and /party save keeps a roster for next time."),
    Line("Set a scene:", hint="/goal add, /cue add, /effect add, /damage and /check. See /help topic:scenes."),
    Line("Your own rules:", hint="/rulebook new turns your guild's table of results into a rulebook."),
    Line(
        "Finish:",
        hint="/encounter end posts the recap, with Next fight on it. /encounter story is for your forum, "
        "and /encounter export has the log.",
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
    Line("End fight", "is for them too, once one side is down and cannot block the blow."),
    Line("A charm:", hint="/combatant edit side: moves a character across at any time, with all that it has."),
    Line("The GM", hint="can have anyone strike anyone, with /attack as. All of this needs the pre-roll rules."),
]
_SCENES = [
    Line("A goal", "is a bar on the board. Pick it under Act: a high enough roll adds 1. It may have a clock.", "🎯"),
    Line("An effect", "stands beside its bearer's health, with what it does and how long it lasts.", "🌀"),
    Line("A check", "is rolled for you when the GM calls one, and costs nothing.", "🎲"),
    Line("A bystander", "cannot act, and needs your protection.", "🙋"),
    Line(),
    Line("For the GM"),
    Line(hint="/goal add sets a goal, and /effect add puts on a poison, a shield or a mere label."),
    Line(hint="/cue add has something happen by itself, once or every few rounds. Only you see it, with /cue list."),
    Line("When:", "round 3, Ogre at half, Ogre at 5, Ogre falls, Gate done, Gate fails."),
    Line("Then:", "reveal Wolf; say It howls; Ogre gains Rage: deals +1; everyone takes 1; Ogre attacks everyone."),
    Line("Without typing:", "pick a suggestion, then tap the option again for one more part, or a variation."),
    Line(hint="/damage, /restore and /check reach one, a list or everyone. So does /attack as an enemy."),
    Line(hint="/party save keeps all of it with the enemies, and /encounter start party: sets it out again."),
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
    Line("Write", hint="or /emote posts an emote on your turn, or once that has gone by, under either rule set."),
    Line("A typo?", "Press More, then Emotes, to mend one or take it down."),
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
    Line("A slip?", "Undo takes the whole form back, and Enter round opens with your text again."),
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
    Line("Not stored:", "anything that you write in Discord's chat yourself."),
    Line(hint="/privacy shows what this server holds about you, gives it as a file, and erases it if you ask."),
]
_ALIASES = {
    "plans": ("planning", "writing", "write", "emotes", "story"),
    "games": ("mode", "eso", "wow", "ffxiv", "swtor", "gw2"),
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
    playing = [line for line in _PLAYING if line is not _REACT or VOCABULARIES[rules].reacts(book)]
    settings = house_rules(values, RULE_SETS[rules].settings_used(book), book)
    pages = {
        "playing": playing,
        **own,
        "plans": _PLANS,
        "characters": characters.HELP,
        "sheets": _SHEETS,
        "settings": settings,
        "gm": _RUNNING,
        "games": [line for line in _IN_A_GAME if line is not _GUARD_LINES or book.guards],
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


def page(rules: str, values: Settings, book: Rulebook, topic: str | None) -> list[Line]:
    pages = topics(rules, values, book)
    if topic is None:
        usual = RULE_SETS[rules].adopt(Settings())
        used = RULE_SETS[rules].settings_used(book)
        house = house_rules(values, (name for name in used if getattr(values, name) != getattr(usual, name)), book)
        return [
            *pages["playing"],
            Line(),
            Line(f"The {VOCABULARIES[rules].title} rules"),
            *pages["rules"],
            *([Line(), Line("House rules in force"), *house] if house else []),
            Line(),
            Line(hint=f"More with /help topic: {listed((name for name in pages if ' ' not in name), 20, 'or')}."),
        ]
    key = fold(topic)
    found = [name for name in pages if fold(name) == key] or [name for name in pages if has_prefix(fold(name), key)]
    found = found or [name for name in pages if key in fold(name)]
    found = found or [name for name, words in _ALIASES.items() if any(word.startswith(key) for word in words)]
    if "rules" in found:  # and not "rulebooks"
        found = ["rules"]
    if len(found) != 1:
        raise Refusal("pick_a_topic", topics=found or list(pages))
    return [Line(found[0].upper() if found[0] == "gm" else found[0].capitalize()), *pages[found[0]]]
