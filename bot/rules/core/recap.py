"""The story of a fight in numbers, and who has a row in it."""

from collections import Counter

from bot.rules.core import ledger
from bot.rules.core.events import Ended, RecapRow, UnseenDamage, Wounds
from bot.rules.core.facts import NOBODY, health_view_at
from bot.rules.core.interfaces import AnyRules
from bot.rules.core.state import Combatant, Fight, LastSeen, Side, Totals

_MOST_RETIRED = 100  # every step stores them


def retired(fight: Fight) -> list[Combatant]:
    """The latest of those who were removed from round 1 on, with only what the recap and the export need."""
    fresh = [
        Combatant(
            id=c.id,
            name=c.name,
            side=c.side,
            health=c.health,
            max_health=c.max_health,
            state=c.state,
            hidden=c.hidden,
            bystander=c.bystander,
            last_seen=c.last_seen,
            removed=True,
            totals=c.totals,
        )
        for c in fight.departed.values()
        if fight.round and not c.succeeded
    ]
    return [*fight.retired, *fresh][-_MOST_RETIRED:]


def recap(fight: Fight, rules: AnyRules, now: float) -> Ended:
    """Someone out of sight keeps the row that they had when last seen."""
    tallies = {c.id: c.totals for c in fight.retired} | ledger.totals(fight, rules)
    rows, hidden, unseen = [], [], Counter[Side]()
    for combatant in (*fight.roster.values(), *fight.retired, *fight.departed.values()):
        tally, last_seen = tallies[combatant.id], combatant.last_seen
        if not _took_part(fight, combatant, tally):
            continue
        row = _row(combatant, combatant.id, LastSeen(combatant.name, combatant.vitals, tally))
        if not combatant.hidden:
            rows.append(row)
            continue
        hidden.append(row)
        unseen[combatant.side] += max(0, tally.dealt - (last_seen.totals.dealt if last_seen else 0))
        if last_seen is not None:
            rows.append(_row(combatant, NOBODY, last_seen))
    damage = tuple(UnseenDamage(side, side.other, dealt) for side, dealt in unseen.items() if dealt)
    return Ended(now - fight.started, tuple(rows), damage, tuple(hidden))


def _took_part(fight: Fight, combatant: Combatant, tally: Totals) -> bool:
    if combatant.succeeded:
        return False
    if combatant.hidden:
        return combatant.last_seen is not None or tally.dealt > 0
    return fight.round > 0 or not combatant.removed


def _row(combatant: Combatant, who: int, standing: LastSeen) -> RecapRow:
    tally = standing.totals
    return RecapRow(
        who=who,
        seen_as=standing.name if who == NOBODY else None,
        side=combatant.side,
        foes=combatant.side.other,
        health_view=health_view_at(who, combatant.side, standing.vitals),
        left=combatant.removed and who != NOBODY,
        wounds=Wounds(tally.start, tally.taken, tally.received, tally.adjusted),
        dealt=tally.dealt,
        healed=tally.healed,
        stopped=tally.stopped,
        twenties=tally.twenties,
        bystander=combatant.bystander,
    )
