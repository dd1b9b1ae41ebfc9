"""Whether a GM's text would be accepted, so that nothing is suggested which would then be refused."""

from bot.rules.core import engine
from bot.rules.core.errors import allowed
from bot.rules.core.play import REHEARSAL, Play
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.state import Fight
from bot.rules.scenes import fates
from bot.rules.scenes.cue_language import CueReader


class Proofreader:
    """It changes nothing."""

    def __init__(self, fight: Fight, rules: AnyRules) -> None:
        self._play = Play(fight, rules, engine.no_dice, REHEARSAL, 0, 0.0, [])
        self._reader = CueReader(self._play)

    def when(self, typed: str) -> bool:
        return allowed(self._reader.when, typed)

    def then(self, typed: str) -> bool:
        return allowed(self._reader.then, typed)

    def does(self, typed: str) -> bool:
        return bool(typed.strip()) and allowed(fates.effect_for, self._play, "effect", typed)
