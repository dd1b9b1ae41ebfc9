"""Whether a GM's text would be accepted, so that nothing is suggested which would then be refused."""

from bot.rules.core import engine
from bot.rules.core.errors import Refusal
from bot.rules.core.play import REHEARSAL, Play
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.scene import Cue
from bot.rules.core.state import Fight
from bot.rules.scenes import cue_language, cues, fates


class Proofreader:
    """It changes nothing."""

    def __init__(self, fight: Fight, rules: AnyRules) -> None:
        self._play = Play(fight, rules, engine.no_dice, REHEARSAL, 0, 0.0, [])

    def when(self, typed: str) -> bool:
        fight = self._play.fight
        try:
            return not cues.is_due(fight, Cue(0, cue_language.read_when(self._play, typed), ()), fight.round)
        except Refusal:
            return False

    def then(self, typed: str) -> bool:
        try:
            return bool(cue_language.read_then(self._play, typed))
        except Refusal:
            return False

    def does(self, typed: str) -> bool:
        try:
            return bool(typed.strip() and fates.effect_for(self._play, "effect", typed))
        except Refusal:
            return False
