"""An endless run of small fights in one channel, and all that its readers should see of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from .table import GM

ANA, BO = GM + 1, GM + 2
_HEALTH, _ROUNDS = 1000, 3


@dataclass(frozen=True)
class Turn:
    """One command, and how things stand after it."""

    user: int
    command: str
    options: Mapping[str, object]
    posts: tuple[str, ...]  # some words of each message that it leads to
    board: str  # some words of the board
    state: dict[str, object] = field(default_factory=dict)  # some keys of the export, and the Wolf's health


def bouts() -> Iterator[Turn]:
    """Names differ from one fight to the next, so that no two messages are alike unless one is a double."""
    for bout in count(1):
        ana, bo, wolf = (f"{name}{bout}x" for name in ("Ana", "Bo", "Wolf"))
        opening = {"enemies": "last", "title": f"Bout {bout}"}
        yield Turn(GM, "encounter start", opening, (f"Bout {bout}",), f"Bout {bout}")
        yield Turn(ANA, "join", {"name": ana}, (ana,), ana)
        yield Turn(BO, "join", {"name": bo}, (bo,), bo)
        yield Turn(GM, "combatant add", {"name": wolf, "health": _HEALTH, "attacks": 0}, (wolf,), wolf)
        for round in range(1, _ROUNDS + 1):
            left, rolls = _HEALTH - round, {"force": True, "rolls": f"{ana}=15, {bo}=12"}
            anas, bos = ({"round": round, "turn": name, "wolf": left} for name in (ana, bo))
            yield Turn(
                GM, "preroll", rolls, (f"Round {round}", f"up**, {ana}"), f"Round {round}", anas | {"wolf": left + 1}
            )
            yield Turn(ANA, "attack", {"target": wolf}, (f"{left}/{_HEALTH}",), f"{left}/{_HEALTH}", anas)
            yield Turn(ANA, "next", {}, (f"up**, {bo}",), f"{bo} is up", bos)
            deed = f"deed {bout} {round}"
            yield Turn(BO, "act", {"description": deed}, (deed,), "12 used", bos)
        yield Turn(GM, "encounter end", {}, (ana,), "The fight is over", {"ended": True, "wolf": _HEALTH - _ROUNDS})
