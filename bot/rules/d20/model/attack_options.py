"""Parses the `with` option of /attack."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.d20.model import charts
from bot.rules.d20.model.charts import ChartRow, by_key, choose
from bot.rules.d20.model.events import Occasion
from bot.rules.d20.model.state import Weapon
from bot.rules.parsing.names import LABEL_BREAK
from bot.rules.parsing.values import split_list, whole_number

NUMBER = re.compile(r"[-+−–]?\s*[0-9]+")


class Word(StrEnum):
    """The keywords that `with` accepts besides rows, weapons and numbers."""

    ADVANTAGE = "advantage"
    DISADVANTAGE = "disadvantage"
    OPPORTUNITY = "opportunity"
    COUNTER = "counter"
    KNOCKDOWN = "knockdown"


WITH: Mapping[str, ChartRow | Word | Weapon] = {
    **by_key(charts.ATTACKS),
    **{word.value: word for word in Word},
    **{weapon.value: weapon for weapon in Weapon},
    **by_key(charts.SITUATIONS),
}


@dataclass(frozen=True, slots=True)
class AttackOptions:
    rows: tuple[ChartRow, ...] = ()
    words: frozenset[Word] = frozenset()
    weapon: Weapon | None = None
    modifier: int = 0

    @property
    def occasion(self) -> Occasion:
        if Word.COUNTER in self.words:
            return Occasion.COUNTER
        return Occasion.OPPORTUNITY if Word.OPPORTUNITY in self.words else Occasion.ACTION

    @property
    def takes_major(self) -> bool:
        return Word.COUNTER not in self.words


PLAIN = AttackOptions()


def read_with(typed: str | None) -> AttackOptions:
    if typed is None:
        return PLAIN
    items = split_list(typed.partition(LABEL_BREAK)[0])
    numbers = [modifier_of("a_modifier", item) for item in items if NUMBER.fullmatch(item)]
    named = [choose("attack_modifier", item, WITH) for item in dict.fromkeys(items) if not NUMBER.fullmatch(item)]
    weapons = [weapon for weapon in Weapon if weapon in named]
    if len({weapon.shoots for weapon in weapons}) > 1:
        raise Refusal("one_weapon", weapons=weapons)
    options = AttackOptions(
        tuple(dict.fromkeys(item for item in named if isinstance(item, ChartRow))),
        frozenset(item for item in named if isinstance(item, Word)),
        weapons[-1] if weapons else None,  # thrusting and crossbow are more specific than melee and ranged
        limits.within("modifiers", sum(numbers), -limits.MODIFIER, limits.MODIFIER),
    )
    for row in options.rows:
        if clash := next((other for other in options.rows if other.key in row.excludes), None):
            raise Refusal("rows_clash", key=row.key, other=clash.key)
    if Word.KNOCKDOWN in options.words and charts.BASH not in options.rows:
        raise Refusal("knockdown_needs_bash")
    if {Word.OPPORTUNITY, Word.COUNTER} <= options.words:
        raise Refusal("opportunity_or_counter")
    return options


def modifier_of(what: str, typed: str | int) -> int:
    return whole_number(what, str(typed), -limits.MODIFIER, limits.MODIFIER)
