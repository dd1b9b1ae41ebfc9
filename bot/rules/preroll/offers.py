"""The move behind a target in a menu, and a short cut to its preview."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import ledger, limits
from bot.rules.core.facts import health_view_at
from bot.rules.core.interfaces import HealthAfter, Move, MoveContext, Preview
from bot.rules.core.rulebook import Table, Verb
from bot.rules.core.state import HealthLoss
from bot.rules.moves.actions import acting
from bot.rules.outcomes.events import Outcome, OutcomeKind
from bot.rules.preroll import actions, resources, table_rows
from bot.rules.preroll.events import TargetResult
from bot.rules.preroll.state import PrerollFight, UseAction

_NO_PLAIN_HIT = frozenset(Verb) - {Verb.DEAL, Verb.INFLICT}


@dataclass(frozen=True)
class Offered(Move[PrerollFight]):
    """The menu makes the checks of `actions.take`, once for all its targets, and again for a pick."""

    table: Table
    deed: UseAction
    target: tuple[int, ...]

    def apply(self, ctx: MoveContext[PrerollFight]) -> None:
        acting(ctx, self.deed.by)
        actions.perform(ctx, replace(self.deed, targets=self.target))

    def foresee(self, fight: PrerollFight) -> Preview | None:
        """Every card previews a hit on each enemy, so a plain one is worked out with no copy of the fight.

        A property test holds this to what then happens.
        """
        table, decision = self.table, replace(self.deed, targets=self.target)
        [table_roll] = actions.table_rolls(fight, table, decision)
        roller, target, damage = table_roll.roller, table_roll.target, table_rows.damage_to_target(fight, table_roll)
        if damage is None or damage.absorbed or table_roll.row.has(_NO_PLAIN_HIT):
            return None
        active = roller.effects + target.effects
        if active and (
            len(active) > limits.EFFECTS - limits.OUTCOMES - 1 or any(each.effect.next_roll for each in active)
        ):
            return None
        after = ledger.after(target.vitals, HealthLoss(target.id, damage.amount))
        falls = not after.health
        harm = Outcome(
            who=target.id, kind=OutcomeKind.HARM, by=roller.id, amount=damage.amount, damage=damage, falls=falls
        )
        brought = (
            table_rows.foreseen(fight, table_roll)[0]
            if roller.sheet.inflicts or len(table_roll.row.outcomes) > 1
            else ()
        )
        against = table_roll.against
        met = TargetResult(
            target.id,
            against.total if against else None,
            against,
            table_roll.row.note,
            (harm, *brought),
            table_rows.verdict(table_roll.row),
        )
        foreseen = (HealthAfter(target.id, health_view_at(target.id, target.side, after)),)
        if table.teraths:
            return Preview(actions.struck(decision, met, [], fells=falls), foreseen)
        left = resources.uses_left(roller, table)
        return Preview(actions.used(fight, table, decision, [met], [], left and left - 1), foreseen)
