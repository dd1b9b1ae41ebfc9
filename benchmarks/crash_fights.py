"""An endless run of small fights in one channel, and all that its readers should see of them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from tests.support.standin.members import GM

ANA, BO = GM + 1, GM + 2
PICK = "pick"  # in place of a command: the first choice on the turn's card
PROSE = re.compile(r"(?:Planned|Written)\d+r\d+x")
_HEALTH = 1000


@dataclass(frozen=True)
class Turn:
    """One command, and how things stand after it and any plan that it lets play."""

    user: int
    command: str
    options: Mapping[str, object]
    posts: tuple[str, ...]  # some words of each message that it leads to
    board: str  # some words of the board
    state: dict[str, object] = field(default_factory=dict)  # some keys of the export, and the Wolf's health
    after: tuple[str, ...] = ()  # its player waits until these are the channel's last messages


def bouts() -> Iterator[Turn]:
    """Names and emotes differ from one fight to the next, so that no message can pass for the one after it."""
    for bout in count(1):
        yield from _bout(bout)


def _bout(bout: int) -> Iterator[Turn]:
    ana, bo, wolf = (f"{name}{bout}x" for name in ("Ana", "Bo", "Wolf"))

    def roll(round: int, health: int) -> Turn:
        rolls, state = {"force": True, "rolls": f"{ana}=15, {bo}=12"}, {"round": round, "turn": ana, "wolf": health}
        return Turn(GM, "preroll", rolls, (f"Round {round}", f"up**, {ana}"), f"Round {round}", state)

    def attack(health: int) -> Turn:
        bar = f"{health}/{_HEALTH}"
        return Turn(ANA, "attack", {"target": wolf}, (bar,), bar, {"turn": ana, "wolf": health})

    def plan(round: int, health: int) -> Turn:
        options = {"action": "attack", "target": wolf, "emote": f"Planned{bout}r{round}x"}
        return Turn(BO, "plan", options, (), "📝 ready", {"turn": ana, "wolf": health})

    def hand_over(round: int, health: int, command: str, **emote: str) -> Turn:
        posts = (*emote.values(), f"Planned{bout}r{round}x", f"Round {round} is over")
        return Turn(ANA, command, emote, posts, f"{health}/{_HEALTH}", {"turn": None, "wolf": health})

    yield Turn(GM, "encounter start", {"enemies": "last", "title": f"Bout {bout}"}, (f"Bout {bout}",), f"Bout {bout}")
    yield Turn(ANA, "join", {"name": ana}, (ana,), ana)
    yield Turn(BO, "join", {"name": bo}, (bo,), bo)
    yield Turn(GM, "combatant add", {"name": wolf, "health": _HEALTH, "attacks": 0}, (wolf,), wolf)

    yield roll(1, _HEALTH)
    yield attack(_HEALTH - 1)
    deed, bos = f"deed {bout}", {"round": 1, "turn": bo, "wolf": _HEALTH - 1}
    yield Turn(ANA, "next", {}, (f"up**, {bo}",), f"{bo} is up", bos)
    yield Turn(BO, "act", {"description": deed}, (deed,), "12 used", bos)

    yield (rolled := roll(2, _HEALTH - 1))
    yield plan(2, _HEALTH - 1)
    yield replace(attack(_HEALTH - 2), command=PICK, after=rolled.posts)
    yield (ended := hand_over(2, _HEALTH - 3, "emote", text=f"Written{bout}r2x"))

    yield replace(roll(3, _HEALTH - 3), after=ended.posts)
    yield attack(_HEALTH - 4)
    yield plan(3, _HEALTH - 4)
    yield (ended := hand_over(3, _HEALTH - 5, "next"))
    yield Turn(GM, "encounter end", {}, (ana,), "The fight is over", {"ended": True, "wolf": _HEALTH - 5}, ended.posts)
