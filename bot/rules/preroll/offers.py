"""The move behind a target in a menu, and a short cut to its preview."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import ledger, limits
from bot.rules.core.choices import Foreseen, Preview
from bot.rules.core.facts import gauge_at
from bot.rules.core.play import Move, Play
from bot.rules.core.rulebook import Table, Verb
from bot.rules.core.state import Blow
from bot.rules.moves.actions import acting
from bot.rules.outcomes.facts import Did, Upshot
from bot.rules.preroll import actions, budget, rows
from bot.rules.preroll.events import Met
from bot.rules.preroll.state import PrerollFight, Using

_NO_PLAIN_HIT = frozenset(Verb) - {Verb.DEAL, Verb.INFLICT}


@dataclass(frozen=True)
class Offered(Move[PrerollFight]):
    """The menu makes the checks of `actions.take`, once for all its targets, and again for a pick."""

    table: Table
    deed: Using
    target: tuple[int, ...]

    def apply(self, play: Play[PrerollFight]) -> None:
        acting(play, self.deed.by)
        actions.perform(play, replace(self.deed, targets=self.target))

    def foresee(self, fight: PrerollFight) -> Preview | None:
        """Every card previews a hit on each enemy, so a plain one is worked out with no copy of the fight.

        A property test holds this to what then happens.
        """
        table, deed = self.table, replace(self.deed, targets=self.target)
        [throw] = actions.throws(fight, table, deed)
        roller, target, damage = throw.roller, throw.target, rows.blow(fight, throw)
        if damage is None or damage.absorbed or throw.row.has(_NO_PLAIN_HIT):
            return None
        borne = roller.borne + target.borne
        if borne and (
            len(borne) > limits.EFFECTS - limits.OUTCOMES - 1 or any(each.effect.next_roll for each in borne)
        ):
            return None
        after = ledger.after(target.vitals, Blow(target.id, damage.amount))
        falls = not after.health
        harm = Upshot(who=target.id, did=Did.HARM, by=roller.id, amount=damage.amount, damage=damage, falls=falls)
        brought = rows.foreseen(fight, throw)[0] if roller.sheet.inflicts or len(throw.row.outcomes) > 1 else ()
        against = throw.against
        met = Met(
            target.id,
            against.total if against else None,
            against,
            throw.row.note,
            (harm, *brought),
            rows.verdict(throw.row),
        )
        foreseen = (Foreseen(target.id, gauge_at(target.id, target.side, after)),)
        if table.teraths:
            return Preview(actions.struck(deed, met, [], fells=falls), foreseen)
        left = budget.uses_left(roller, table)
        return Preview(actions.used(fight, table, deed, [met], [], left and left - 1), foreseen)
