"""Checks whether a GM's text would be accepted, so that autocomplete never suggests one that is refused."""

from bot.rules.core import engine
from bot.rules.core.errors import allowed
from bot.rules.core.interfaces import SIMULATION, AnyRules, MoveContext
from bot.rules.core.state import Fight
from bot.rules.scenes import gm_effects
from bot.rules.scenes.cue_parser import CueReader


class CueValidator:
    """Checks whether a GM's text would be accepted, so that autocomplete never suggests one that is refused."""

    def __init__(self, fight: Fight, rules: AnyRules) -> None:
        self._ctx = MoveContext(fight, rules, engine.no_dice, SIMULATION, 0, 0.0, [])
        self._reader = CueReader(self._ctx)

    def when(self, typed: str) -> bool:
        return allowed(self._reader.when, typed)

    def then(self, typed: str) -> bool:
        return allowed(self._reader.then, typed)

    def does(self, typed: str) -> bool:
        return bool(typed.strip()) and allowed(gm_effects.effect_for, self._ctx, "effect", typed)
