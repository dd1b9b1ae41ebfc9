"""Format 2 stored an effect with a field for every part."""

import json
import zlib

from bot.rules.parsing.effects import read_effect
from bot.storage.codec import decode_party

TYPED = (
    "no action, no Heal, attacks -1, immune to acid, resists cold, weak to fire and ice, untouchable, absorbs 4, "
    "heal 2 a round, take d3 a round, takes -1, deals +2, +1 on attack, 2 rounds, next roll"
)
STORED = {
    **{"name": "Hex", "bonuses": [{"stat": "attack", "amount": 1, "named": "attack"}], "deals": 2, "takes": -1},
    **{"harm": "1d3", "mend": "2", "absorbs": 4, "untouchable": True, "attacks": -1, "bars": ["Heal"]},
    **{"weak": ["fire", "ice"], "resist": ["cold"], "immune": ["acid"], "no_action": True},
    **{"rounds": 2, "next_roll": True},
}


def test_every_field_of_an_effect_becomes_its_part():
    carried = {"health": 1, "dead": False, "effects": [STORED], "uses": []}
    member = {"name": "Ana", "weak": "fire", "attacks": 2, "effects": [STORED, {"name": "Mark"}], "carried": carried}
    cue = {"number": 1, "when": {"trigger": "round", "number": 2}, "then": [{"does": "gains", "effect": STORED}]}
    stored = {"members": [member], "rules": "preroll", "scene": {"cues": [cue]}}
    party = decode_party(zlib.compress(json.dumps(stored).encode()), 2)
    (ana,), effect = party.members, read_effect("Hex", TYPED)
    assert (ana.weak, ana.attacks, ana.effects) == ("fire", 2, (effect, read_effect("Mark", "")))
    assert ana.carried.effects[0] == party.scene.cues[0].then[0].effect == effect
