"""The crash test's script: an endless series of small fights in one channel, with the messages expected."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from tests.support.standin.members import GM

ANA, BO = GM + 1, GM + 2
PICK = "pick"  # in place of a command: the first choice on the turn's card
EMOTE = re.compile(r"(?:Planned|Written)\d+r\d+x")
_HEALTH = 1000


@dataclass(frozen=True)
class Turn:
    """One command, and the expected state after it and after any plan that it triggers."""

    user: int
    command: str
    options: Mapping[str, object]
    posts: tuple[str, ...]  # some words of each message that it leads to
    board: str  # some words of the board
    state: dict[str, object] = field(default_factory=dict)  # some keys of the export, and the Wolf's health
    after: tuple[str, ...] = ()  # its player waits until these are the channel's last messages


def script_turns() -> Iterator[Turn]:
    """Yield the turns of every fight. Names and emotes differ between fights, so that each message is unique."""
    for number in count(1):
        yield from _fight_turns(number)


def _fight_turns(number: int) -> Iterator[Turn]:
    ana, bo, wolf = (f"{name}{number}x" for name in ("Ana", "Bo", "Wolf"))

    def roll(round: int, health: int) -> Turn:
        rolls, state = {"force": True, "rolls": f"{ana}=15, {bo}=12"}, {"round": round, "turn": ana, "wolf": health}
        return Turn(GM, "preroll", rolls, (f"Round {round}", f"up**, {ana}"), f"Round {round}", state)

    def attack(health: int) -> Turn:
        bar = f"{health}/{_HEALTH}"
        return Turn(ANA, "attack", {"target": wolf}, (bar,), bar, {"turn": ana, "wolf": health})

    def plan(round: int, health: int) -> Turn:
        options = {"action": "attack", "target": wolf, "emote": f"Planned{number}r{round}x"}
        return Turn(BO, "plan", options, (), "📝 ready", {"turn": ana, "wolf": health})

    def hand_over(round: int, health: int, command: str, **emote: str) -> Turn:
        posts = (*emote.values(), f"Planned{number}r{round}x", f"Round {round} is over")
        return Turn(ANA, command, emote, posts, f"{health}/{_HEALTH}", {"turn": None, "wolf": health})

    yield Turn(
        GM, "encounter start", {"enemies": "last", "title": f"Bout {number}"}, (f"Bout {number}",), f"Bout {number}"
    )
    yield Turn(ANA, "join", {"name": ana}, (ana,), ana)
    yield Turn(BO, "join", {"name": bo}, (bo,), bo)
    yield Turn(GM, "combatant add", {"name": wolf, "health": _HEALTH, "attacks": 0}, (wolf,), wolf)

    yield roll(1, _HEALTH)
    yield attack(_HEALTH - 1)
    action, state = f"action {number}", {"round": 1, "turn": bo, "wolf": _HEALTH - 1}
    yield Turn(ANA, "next", {}, (f"up**, {bo}",), f"{bo} is up", state)
    yield Turn(BO, "act", {"description": action}, (action,), "12 used", state)

    yield (rolled := roll(2, _HEALTH - 1))
    yield plan(2, _HEALTH - 1)
    yield replace(attack(_HEALTH - 2), command=PICK, after=rolled.posts)
    yield (ended := hand_over(2, _HEALTH - 3, "emote", text=f"Written{number}r2x"))

    yield replace(roll(3, _HEALTH - 3), after=ended.posts)
    yield attack(_HEALTH - 4)
    yield plan(3, _HEALTH - 4)
    yield (ended := hand_over(3, _HEALTH - 5, "next"))
    yield Turn(GM, "encounter end", {}, (ana,), "The fight is over", {"ended": True, "wolf": _HEALTH - 5}, ended.posts)
