"""A turn that is written ahead, as far as the rules know it. Its emote is never given to them."""

from bot.rules.core.facts import Fact
from bot.rules.core.values import Value

NO_ACTION = "none"


class Intent(Value):
    action: str = NO_ACTION
    target: int | None = None
    attack: int | None = None  # the one that a guard goes on
    others: tuple[int, ...] = ()  # further targets


class ExpectedOutcome(Fact):
    """The outcome that an emote is written for, as anyone may see it. What is secret or beside the point is None."""

    works: bool
    amount: int | None = None  # of damage or healing
    falls: bool | None = None  # the target. For a heal, that it has fallen; with no target, that all enemies have
    roll: int | None = None  # where the GM judges by it
    rest: int | None = None  # a checksum of all else that a table does


Hit = tuple[int, int]
"""An attack's number and its attacker."""


class Plan(Value, kw_only=True):
    who: int
    member: int
    round: int
    intent: Intent
    stake: ExpectedOutcome
    hits: tuple[Hit, ...]  # on the character, which its player knew of
    length: int = 0  # of its emote
    order: int = 0  # rises with the time that it was sent
