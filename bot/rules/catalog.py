"""The rule sets that an encounter can be started with."""

from collections.abc import Mapping

from bot.rules.core.interfaces import AnyRules
from bot.rules.d20.ruleset import D20
from bot.rules.preroll.ruleset import PREROLL

DEFAULT: AnyRules = PREROLL
RULE_SETS: Mapping[str, AnyRules] = {PREROLL.key: PREROLL, D20.key: D20}
