"""The rule sets that an encounter can be started with."""

from collections.abc import Mapping
from typing import Any

from bot.rules.d20.ruleset import D20
from bot.rules.preroll.ruleset import Preroll
from bot.rules.ruleset import RuleSet

DEFAULT: RuleSet[Any] = Preroll()
RULE_SETS: Mapping[str, RuleSet[Any]] = {rules.key: rules for rules in (DEFAULT, D20())}
