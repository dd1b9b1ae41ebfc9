"""The recap that is posted when a fight ends."""

from collections.abc import Iterator
from itertools import takewhile

from bot.rules.core.events import Ended, RecapRow
from bot.rules.core.scene import GoalState
from bot.rules.core.state import Side, State
from bot.rules.view import FightView
from bot.text import sides
from bot.text.chat_names import plain
from bot.text.combatants import UNSEEN, gauge, name
from bot.text.lines import Line
from bot.text.phrases import capital, counted, dotted, duration, listed, modifier
from bot.text.registry import ChatEntry, chat, lines, summarize
from bot.text.scenes.goals import bar

_ENDINGS = {GoalState.OPEN: "unfinished", GoalState.DONE: "done", GoalState.FAILED: "failed"}
_AWARDS = (
    ("dealt", "⚔️", "Most damage"),
    ("healed", "💚", "Most healing"),
    ("stopped", "🛡️", "Most hits stopped"),
    ("twenties", "🎲", "Most natural 20s"),
)

summarize(Ended, lambda event, view: "Ended the fight.")


@lines.register
def _(event: Ended, view: FightView) -> list[Line]:
    by_side = {side: [row for row in event.rows if row.fought_on is side] for side in Side}
    neutral = any(row.rival for row in event.rows)
    length = f"{counted(view.round, 'round')} in {duration(event.seconds)}."
    score = _score_of_sides(by_side, view) if neutral else _score(*by_side.values())
    recap = [Line(f"{view.title or 'The fight'} is over.", f"{length} {score}", "🏁")]
    recap += _awards([row for row in event.rows if row.side is Side.PLAYERS], view)
    recap += [Line(goal.name, f"{bar(goal)} · {_ENDINGS[goal.state]}", "🎯") for goal in view.goals]
    for side, rows in by_side.items():
        unseen = (each.dealt for each in event.unseen if each.side is side)
        listing = [_row(row, view) for row in rows]
        listing += (Line(UNSEEN, "attacked while hidden" if dealt is None else f"dealt {dealt}") for dealt in unseen)
        if listing:
            recap += [Line(), Line(sides.heading(side, neutral=neutral)), *listing]
    if event.hidden:
        recap += [Line(), Line("Hidden from the players"), *(_row(row, view) for row in event.hidden)]
    return [*recap, Line(), Line(hint="GM: /encounter export has the full log, and /undo reopens the fight.")]


@chat.register
def _(event: Ended, view: FightView) -> list[ChatEntry]:
    """Give the result, the awards and the goals, without the row for each combatant."""
    summary = takewhile(lambda line: line.head, lines(event, view))
    return [ChatEntry(plain(f"{line.head} {line.detail}").removesuffix(".")) for line in summary]


def _score(players: list[RecapRow], enemies: list[RecapRow]) -> str:
    party = _standing([row for row in players if not row.bystander], "players standing")
    return f"{sum(map(_fallen, enemies))} of {len(enemies)} enemies defeated; {party}{_safe(players)}."


def _score_of_sides(by_side: dict[Side, list[RecapRow]], view: FightView) -> str:
    """Return the score of a fight with characters on both sides, after the winners if a side is down or gone."""
    fighters = {side: [row for row in rows if not row.bystander] for side, rows in by_side.items()}
    counts = "; ".join(
        f"{sides.NEUTRAL[side]}: {_standing(rows, 'standing')}" for side, rows in fighters.items() if rows
    )
    score = f"{capital(counts)}{_safe(by_side[Side.PLAYERS])}."
    remaining = [rows for rows in fighters.values() if any(not (_fallen(row) or row.left) for row in rows)]
    if len(remaining) == len(Side) or not (view.round and all(fighters.values())):
        return score
    return f"{sides.result([_name(row, view) for rows in remaining for row in rows if not row.left])} {score}"


def _standing(rows: list[RecapRow], label: str) -> str:
    stayed = [row for row in rows if _fallen(row) or not row.left]
    left = f", and {len(rows) - len(stayed)} left" if stayed != rows else ""
    return f"{sum(not _fallen(row) for row in stayed)} of {len(stayed)} {label}{left}"


def _safe(rows: list[RecapRow]) -> str:
    protected = [row for row in rows if row.bystander]
    safe = sum(not _fallen(row) for row in protected)
    return f"; {safe} of {counted(len(protected), 'bystander')} safe" if protected else ""


def _fallen(row: RecapRow) -> bool:
    return row.health_view.state in (State.DOWN, State.DEAD)


def _name(row: RecapRow, view: FightView) -> str:
    return row.seen_as or name(view, row.who)


def _awards(players: list[RecapRow], view: FightView) -> Iterator[Line]:
    for field, icon, title in _AWARDS:
        if best := max((getattr(row, field) or 0 for row in players), default=0):
            winners = listed(dict.fromkeys(_name(row, view) for row in players if getattr(row, field) == best), 4)
            yield Line(f"{title}:", f"{winners} ({best})", icon)


def _row(row: RecapRow, view: FightView) -> Line:
    parts = [gauge(row.health_view)]
    if row.seen_as is not None:
        parts.append("when last seen")
    elif row.left and not _fallen(row):
        parts.append("left")
    if row.dealt is not None:
        parts.append(f"dealt {row.dealt}")
    parts += _wounds(row)
    if row.healed:
        parts.append(f"healed {row.healed} as a healer")
    if row.stopped:
        parts.append(f"stopped {counted(row.stopped, 'hit')}")
    if row.twenties:
        parts.append(counted(row.twenties, "natural 20"))
    return Line(_name(row, view), dotted(*parts))


def _wounds(row: RecapRow) -> Iterator[str]:
    """Yield the changes that add up from full health to the health shown."""
    if (wounds := row.wounds) is None:
        return
    if wounds.start != row.health_view.max_health:
        yield f"began at {wounds.start}"
    yield f"took {wounds.taken}"
    if wounds.received:
        yield f"regained {wounds.received}"
    if wounds.adjusted:
        yield f"adjusted by {modifier(wounds.adjusted)}"
