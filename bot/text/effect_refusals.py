"""Error messages for an effect's text."""

from collections.abc import Callable, Mapping
from typing import Any

TEMPLATES = {
    "not_a_part": "{typed:quoted} is no part of an effect. Write {meant:part}.",
    "parts_need_comma": "{typed:quoted} is two parts. Put a comma before {second:quoted}.",
    "part_twice": "{typed:quoted} sets what an earlier part has set. Keep one of the two.",
    "too_many_parts": "An effect has up to {most} parts. Make it two effects.",
    "takes_unsigned": (
        "{typed:quoted} could mean two things. Write “take {amount} a round” for damage every round, "
        "or “takes +{amount}” for more from each hit."
    ),
    "means_deals": "{typed:quoted} is not clear. To change the damage of each hit, write “deals {amount}”.",
    "attack_or_attacks": (
        "{typed:quoted} could mean two things. Write “{amount} on attack” for the roll, "
        "or “attacks {amount}” for the number of attacks."
    ),
    "effect_misspelt": (
        "No effect is called {typed:quoted}. Did you mean {meant}? For a new one, add a colon and what it does, "
        "as in “Burning: take 1 a round, 2 rounds”."
    ),
    "effect_needs_parts": (
        "No effect is called {typed:quoted}. Add a colon and what it does, as in “Burning: take 1 a round, 2 rounds”, "
        "or only the colon for a mere label."
    ),
}

NOUNS = {"effect_name": "an effect's name", "shield": "a shield", "table_name": "a table's name"}

_PARTS = {
    "on": "a bonus like “+2 on rolls” or “-1 on attack”",
    "deals": "it like “deals +1”",
    "takes": "it like “takes -1” or “take 1 a round”",
    "take": "it like “take 1 a round” or “takes -1”",
    "heal": "it like “heal 1 a round”",
    "absorbs": "it like “absorbs 5”",
    "shield": "it like “absorbs 5”",
    "untouchable": "“untouchable”",
    "invulnerable": "“untouchable”",
    "weak": "it like “weak to fire”",
    "resists": "it like “resists fire”",
    "immune": "it like “immune to fire”",
    "attacks": "it like “attacks +1” or “+1 on attack”",
    "no": "it like “no Heal” or “no action”",
    "action": "“no action”",
    "stunned": "“no action”",
    "rounds": "it like “2 rounds” or “take 1 a round”",
    "next": "“next roll”",
    "": (
        "parts like “+2 on rolls”, “deals +1”, “takes -1”, “take 1 a round”, “absorbs 5”, “no action” and “2 rounds”, "
        "with commas between"
    ),
}

FORMATS: Mapping[str, Callable[[Any], str]] = {"part": _PARTS.__getitem__}
