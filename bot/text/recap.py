"""The recap that is posted when a fight ends."""

from collections.abc import Iterator
from itertools import takewhile

from bot.rules.core.events import Ended, RecapRow
from bot.rules.core.scene import GoalState
from bot.rules.core.state import Side, State
from bot.rules.view import FightView
from bot.text.chat_names import plain
from bot.text.combatants import UNSEEN, gauge, name
from bot.text.lines import Line
from bot.text.phrases import counted, dotted, duration, listed, modifier
from bot.text.registry import ChatEntry, chat, lines, summarize
from bot.text.scenes.goals import bar

_ENDINGS = {GoalState.OPEN: "unfinished", GoalState.DONE: "done", GoalState.FAILED: "failed"}
_AWARDS = (
    ("dealt", "⚔️", "Most damage"),
    ("healed", "💚", "Most healing"),
    ("stopped", "🛡️", "Most hits stopped"),
    ("twenties", "🎲", "Most natural 20s"),
)

summarize(Ended, lambda event, view: "Ended the encounter.")


@lines.register
def _(event: Ended, view: FightView) -> list[Line]:
    players, enemies = ([row for row in event.rows if row.side is side] for side in Side)
    party, protected = ([row for row in players if row.bystander is kind] for kind in (False, True))
    stayed = [row for row in party if _fallen(row) or not row.left]
    left = f", and {len(party) - len(stayed)} left" if stayed != party else ""
    if protected:
        left += f"; {sum(not _fallen(row) for row in protected)} of {counted(len(protected), 'bystander')} safe"
    length = f"{counted(view.round, 'round')} in {duration(event.seconds)}."
    score = (
        f"{sum(map(_fallen, enemies))} of {len(enemies)} enemies defeated; "
        f"{sum(not _fallen(row) for row in stayed)} of {len(stayed)} players standing{left}."
    )
    recap = [Line(f"{view.title or 'The fight'} is over.", f"{length} {score}", "🏁"), *_awards(players, view)]
    recap += [Line(goal.name, f"{bar(goal)} · {_ENDINGS[goal.state]}", "🎯") for goal in view.goals]
    for side, rows in zip(Side, (players, enemies), strict=True):
        unseen = (each.dealt for each in event.unseen if each.side is side)
        listing = [_row(row, view) for row in rows]
        listing += (Line(UNSEEN, "struck from hiding" if dealt is None else f"dealt {dealt}") for dealt in unseen)
        if listing:
            recap += [Line(), Line(side.title()), *listing]
    if event.hidden:
        recap += [Line(), Line("Hidden, as they really are"), *(_row(row, view) for row in event.hidden)]
    return [*recap, Line(), Line(hint="GM: /encounter export has the full log, and /undo reopens the fight.")]


@chat.register
def _(event: Ended, view: FightView) -> list[ChatEntry]:
    """Give the result, the awards and the goals, without the row for each combatant."""
    summary = takewhile(lambda line: line.head, lines(event, view))
    return [ChatEntry(plain(f"{line.head} {line.detail}").removesuffix(".")) for line in summary]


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
