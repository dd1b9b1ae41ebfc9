"""A turn that is planned in advance. The rules never see the text of its emote."""

from bot.rules.core.facts import Fact
from bot.rules.core.structs import Value

NO_ACTION = "none"


class Intent(Value):
    action: str = NO_ACTION
    target: int | None = None
    attack: int | None = None  # the number of the attack that a guard applies to
    others: tuple[int, ...] = ()  # further targets


class ExpectedOutcome(Fact):
    """The public outcome that an emote is written for. Secret or irrelevant fields are None."""

    works: bool
    amount: int | None = None  # of damage or healing
    falls: bool | None = None  # the target falls (for a heal: is down; with no target: no enemy stands)
    roll: int | None = None  # only if the GM judges the action by its roll
    rest: int | None = None  # a checksum of the table's other results


Hit = tuple[int, int]
"""An attack's number and its attacker."""


class Plan(Value, kw_only=True):
    who: int
    member: int
    round: int
    intent: Intent
    stake: ExpectedOutcome  # the outcome that it was written for
    hits: tuple[Hit, ...]  # the hits on the character that its player knew of
    length: int = 0  # of its emote
    order: int = 0  # increases with the time at which it was sent
    in_game: bool = False  # it was read from a game's chat, so it has no intent and assumes no outcome
    tags: tuple[str, ...] = ()  # the actions of such an emote, as its player wrote them
