"""The words that GMs use for columns and sides."""

import re

from bot.rosters.text import key
from bot.rules.core.state import Side

STATS = ("str", "dex", "con", "int", "wis", "cha")
SAVES = ("breath", "death", "poison", "spells", "explosives")
TRAIT_LISTS = ("weak", "resist", "immune")
SHEET = ("ac", "bonus", "damage", "class", "stats", "saves", "weapon", "points")

# The meaning of "creature", "player", "kind" and "group" depends on the rest of the table: see columns.py.
_WORDS = {
    "name": "name, names, character, characters, char, character name, char name, combatant, combatants, "
    "combatant name, toon, who, unit, unit name, full name, participant, participants",
    "creature": "creature, creatures, creature name, monster, monsters, monster name, enemy, enemies, enemy name, "
    "npc, npcs, npc name, mob, foe, pc, pcs, pc name, hero, heroes",
    "player": "player, players, player name, played by, member, discord, discord name, username",
    "owner": "owner, owner id, player id, discord id, discord user, discord user id, user, user id, mention",
    "side": "side, sides, team, allegiance, pc/npc, pc/enemy, player/enemy, friend/foe",
    "group": "group, role, faction, party, category, kind, camp",
    "health": "health, hp, hps, hit points, hit pts, health points, life, lives, hearts, starting hp, start hp",
    "current": "current hp, current health, cur hp, curr hp, hp current, hp now, hp left, current hit points",
    "max": "max hp, hp max, max health, health max, maximum hp, maximum health, max hit points, hit points max, "
    "hit point maximum, total hp, full hp, max",
    "count": "count, qty, quantity, number, num, amount, how many, copies, number appearing, no appearing",
    "attacks": "attacks, atks, number of attacks, no of attacks, num attacks, of attacks, attacks per round, "
    "attacks/round, attacks per turn, attack count",
    "type": "damage type, dmg type, attack type, element",
    "kind": "type",
    "weak": "weak, weakness, weaknesses, weak to, weak against, vulnerable, vulnerable to, vulnerability, "
    "vulnerabilities, vuln, damage vulnerabilities",
    "resist": "resist, resists, resistance, resistances, resistant, resistant to, res, damage resistances",
    "immune": "immune, immunity, immunities, immune to, damage immunities",
    "hidden": "hidden, hide, is hidden, secret",
    "ac": "ac, armor class, armour class",
    "bonus": "bonus, to hit, attack bonus, atk bonus, hit bonus, to hit bonus",
    "damage": "damage, dmg, damage dice, damage die, damage roll",
    "class": "class",
    "stats": "stats, abilities, attributes",
    "saves": "saves, saving throws",
    "weapon": "weapon, weapon type, weapon kind",
    "points": "points, dp, defense points, defence points, defense point, defence point",
    "str": "str, strength",
    "dex": "dex, dexterity",
    "con": "con, constitution",
    "int": "int, intelligence",
    "wis": "wis, wisdom",
    "cha": "cha, charisma",
    "breath": "breath, breath weapon",
    "death": "death",
    "poison": "poison",
    "spells": "spells, spell",
    "explosives": "explosives, explosive",
}
LABELS = {word: field for field, words in _WORDS.items() for word in words.split(", ")}

_FIELDS = {key(word): field for word, field in LABELS.items()}
_FIELDS |= {f"{word}{end}": field for word, field in _FIELDS.items() if field in STATS for end in ("mod", "modifier")}
_FIELDS |= {
    form: field
    for word, field in _FIELDS.items()
    if field in SAVES
    for form in (f"{word}save", f"save{word}", f"savevs{word}")
}

# A group's word can head a list all by itself, while "Boss" or "Hero" alone may be somebody's name.
_GROUPS = {
    Side.PLAYERS: "players pcs party heroes allies friends friendlies adventurers playercharacters goodguys",
    Side.ENEMIES: "enemies npcs monsters foes mobs hostiles villains opponents baddies badguys bosses adversaries",
}
_MEMBERS = {
    Side.PLAYERS: "player pc hero ally allied friend friendly adventurer playercharacter p",
    Side.ENEMIES: "enemy npc monster foe mob hostile villain opponent boss minion minions adversary e",
}
_GROUP_SIDES = {word: side for side, words in _GROUPS.items() for word in words.split()}
_SIDES = _GROUP_SIDES | {word: side for side, words in _MEMBERS.items() for word in words.split()}

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_FILLER = re.compile(r"<a?:\w+:\d+>|\b(?:the|our|my|team|side|list|roster|members|wave|round|phase|\d+)\b", re.I)


def field_named(header: str) -> str | None:
    """Return the field that a header or a label names, if any."""
    return _FIELDS.get(key(header)) or _FIELDS.get(key(_BRACKETED.sub("", header[:100])))


def is_total(name: str) -> bool:
    """Tell whether a name is the label of a row of sums."""
    return key(name) in ("total", "totals", "sum", "subtotal", "grandtotal")


def side_named(word: str) -> Side | None:
    """Return the side that a cell names, if any."""
    return _SIDES.get(key(word))


def side_headed(heading: str, *, marked: bool) -> Side | None:
    """Return the side that a heading announces. One not marked as a heading has to name a group."""
    if not marked:
        return _GROUP_SIDES.get(key(re.sub(r"(?i)^the |\(\d+\)$", "", heading)))
    word = key(_FILLER.sub("", _BRACKETED.sub("", heading[:100])))
    return _SIDES.get(word) if len(word) > 1 else None
