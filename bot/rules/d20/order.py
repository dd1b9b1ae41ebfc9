"""Players choosing their own order: whoever is up hands the turn to an ally."""

from dataclasses import dataclass

from bot.rules.core import turns
from bot.rules.core.advice import OnOffer
from bot.rules.core.choices import Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Move, Play
from bot.rules.core.state import Side
from bot.rules.d20.events import TurnHanded
from bot.rules.d20.state import KEY, Cost, Creature, D20Fight
from bot.rules.d20.turns import takers
from bot.rules.moves.actions import acting
from bot.rules.moves.turns import require_sure


def require_possible(fight: D20Fight, holder: Creature, ally: Creature) -> None:
    if fight.turn != holder.id:
        raise Refusal("no_turn_to_hand")
    if ally is holder or ally.side is not holder.side:
        raise Refusal("hand_to_ally")
    if ally.id not in fight.order[fight.order.index(holder.id) :] or not takers(fight, [ally]):
        raise Refusal("no_turn_to_come", who=ally, other=OnOffer(holder.id, Panel.ACT, ("ally",), "ally"))


def handing(holder: Creature, ally: Creature) -> TurnHanded:
    """Whoever has yet to act only trades places."""
    return TurnHanded(holder.id, ally.id, Cost.MAJOR not in holder.budget.spent and not holder.budget.dying_roll)


def hand_over(play: Play[D20Fight], ally: Creature) -> None:
    """A player's /next to."""
    if play.fight.turn is Side.PLAYERS:
        raise Refusal("any_order_already")
    holder = next((c for c in play.fight.owned_by(play.actor.member) if c.id == play.fight.turn), None)
    if holder is None:
        raise Refusal("no_turn_to_hand")
    HandOver(ally.id, holder.id).apply(play)


@dataclass(frozen=True)
class HandOver(Move[D20Fight]):
    rules = KEY

    to: int
    actor: int

    def apply(self, play: Play[D20Fight]) -> None:
        holder, ally = acting(play, self.actor), play.fight.get(self.to)
        require_possible(play.fight, holder, ally)
        play.tell(handed := handing(holder, ally))
        if handed.comes_back:
            turns.trade_places(play, ally.id)
        else:
            require_sure(play, [holder])
            turns.put_next(play.fight, ally.id)
            turns.pass_on(play)
