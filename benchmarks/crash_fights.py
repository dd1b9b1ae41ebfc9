"""The crash test's script: an endless series of small fights in one channel, with the results expected."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count

from tests.support.standin.members import GM

PLAYERS = ANA, BO, CY, DI = range(GM + 1, GM + 5)
RULEBOOK = "Name: Frost | Based on: Terath | Ice lance: | 1-5: miss | 6+: deal 1"
# In place of a command: the first choice on the turn's card, and the Join button of the fight's first message.
PICK, JOIN = "pick", "press Join"
EMOTE = re.compile(r"(?:Planned|Written)\w+x")
OPENING = re.compile(r"Bout \d+ ·")
CARD = re.compile(r"You're up|Eve is up|The enemies' turn|Round \d is over")
_HEALTH = 1000


class Kind(StrEnum):
    """What the report counts."""

    FIGHT = "fights"
    RULEBOOK = "actions from a rulebook"
    COMMAND_CUE = "cues fired by a command"
    PLAN_CUE = "cues fired by a plan"
    EARLY_GUARD = "early guards"
    LATE_GUARD = "late guards"
    AMENDMENT = "amendments"
    UNDO = "undos"
    ENTERED_ROUND = "entered rounds"
    PICK = "picks on a card"
    EMOTE = "emotes written in turn"
    PLAN = "plans"
    JOIN_BURST = "bursts of Joins"
    PLAN_BURST = "bursts of plans"


@dataclass(frozen=True)
class Turn:
    """One command, and what is expected after it and after any plans that it triggers."""

    user: int
    command: str
    options: Mapping[str, object]
    results: tuple[str, ...]  # some words of each public line that is checked, without bold marks
    board: str  # some words of the board
    state: Mapping[str, object] = field(default_factory=dict)  # some keys of the export, and the Wolf's health
    kinds: tuple[Kind, ...] = ()
    waits: bool = False  # its player waits until the channel shows every earlier result


Burst = tuple[Turn, ...]
"""Turns that are sent at the same moment, and may be played in any order. Most bursts have only one."""


def script() -> Iterator[Burst]:
    """Yield the bursts of every fight. Every second fight, from the first, is under the rulebook."""
    for number in count(1):
        fight = _Script(number, rulebook=number % 2 == 1)
        for part in (fight.set_up, fight.first_round, fight.second_round):
            yield from ((each,) if isinstance(each, Turn) else each for each in part())


def _name(player: int) -> str:
    """Return the display name, which the Join button gives to the character."""
    return f"member{player - GM}"


def _up(player: int) -> str:
    return f"You're up, {_name(player)}"


@dataclass
class _Script:
    """One fight. It tracks the state as it yields the turns."""

    number: int
    rulebook: bool
    round: int = 0
    up: str | None = None
    wolf: int | None = None  # its health

    def set_up(self) -> Iterator[Turn | Burst]:
        title, rulebook = f"Bout {self.number}", "Frost" if self.rulebook else None
        options = {"title": title, "enemies": "last", "rulebook": rulebook or "none"}
        yield Turn(GM, "encounter start", options, (f"{title} ·",), title, {"rulebook": rulebook})
        yield self._turn(GM, "encounter set", {"order": "roll"}, ["House rules changed"], board=title)
        self.wolf = _HEALTH
        yield self._turn(GM, "combatant add", {"name": "Wolf", "health": _HEALTH, "attacks": 2}, ["Wolf joins"])
        yield self._turn(GM, "cue add", {"when": f"Wolf at {_HEALTH - 3}", "then": "say It howls; Wolf takes 10"}, [])
        yield self._turn(GM, "cue add", {"when": "round 2", "then": "say Night falls"}, [])
        yield tuple(self._turn(each, JOIN, {}, [f"{_name(each)} joins"], board=_name(each)) for each in PLAYERS)
        yield self._turn(GM, "combatant add", {"name": "Eve", "side": "players"}, ["Eve joins"], board="Eve")

    def first_round(self) -> Iterator[Turn | Burst]:
        yield self._roll()
        yield self._enter_round()
        options = {"attack": 2, "target": _name(BO)}
        yield self._turn(GM, "amend", options, ["corrects attack 2"], Kind.AMENDMENT, board=f"Wolf → {_name(BO)}")
        options = {"target": _name(ANA), "how": "point"}
        yield self._turn(CY, "ward", options, [f"{_name(CY)} wards"], Kind.EARLY_GUARD, board="🛡️0 · 🎲13")
        yield self._turn(ANA, "attack", {"target": "Wolf"}, self._hit(ANA))
        yield self._turn(ANA, "undo", {}, ["undid the last change", self._hurt(-1)], Kind.UNDO)
        if self.rulebook:
            options = {"action": "Ice lance", "target": "Wolf"}
            yield self._turn(ANA, "use", options, ["uses Ice lance", self._hurt(1)], Kind.RULEBOOK)
        else:
            yield self._turn(ANA, "attack", {"target": "Wolf"}, self._hit(ANA))
        yield tuple(self._plan(each) for each in (BO, CY, DI))
        results = [emote := f"Written{self.number}x", *self._planned(BO), "It howls", self._hurt(10)]
        results += [*self._planned(CY), *self._planned(DI), "The enemies' turn"]
        self.up = "enemies"
        yield self._turn(ANA, "emote", {"text": emote}, results, Kind.EMOTE, Kind.PLAN_CUE)
        options, results = {"target": _name(BO), "how": "point"}, [f"{_name(BO)} blocks"]
        yield replace(self._turn(BO, "defend", options, results, Kind.LATE_GUARD, board="🛡️0 · 🎲14"), waits=True)
        self.up = None
        yield self._turn(GM, "next", {}, ["Round 1 is over"], board="Round 1 is over")

    def second_round(self) -> Iterator[Turn | Burst]:
        roll = self._roll()
        yield replace(roll, results=("Night falls", *roll.results), kinds=(Kind.COMMAND_CUE,))
        yield self._enter_round()
        yield self._plan(BO)
        yield replace(self._turn(ANA, PICK, {}, self._hit(ANA), Kind.PICK), waits=True)
        self.up = _name(CY)
        yield self._turn(ANA, "next", {}, [*self._planned(BO), _up(CY)])
        action = f"action {self.number}x"
        yield replace(self._turn(CY, "act", {"description": action}, [action], board="13 used"), waits=True)
        self.up = _name(DI)
        yield self._turn(CY, "next", {}, [_up(DI)], board=f"{self.up} is up")
        self.up = _name(CY)
        yield self._turn(GM, "undo", {}, ["undid the last change", _up(CY)], Kind.UNDO, board=f"{self.up} is up")
        recap = (f"Bout {self.number} is over", self._hurt(0))
        yield Turn(GM, "encounter end", {}, recap, "", {"ended": True, "wolf": self.wolf}, (Kind.FIGHT,))

    def _turn(
        self, user: int, command: str, options: Mapping[str, object], results: list[str], *kinds: Kind, board: str = ""
    ) -> Turn:
        state = {"round": self.round, "turn": self.up, "wolf": self.wolf}
        return Turn(user, command, options, tuple(results), board or self._hurt(0), state, kinds)

    def _roll(self) -> Turn:
        self.round, self.up = self.round + 1, "Eve"
        players = ", ".join(f"{_name(each)}={15 - place}" for place, each in enumerate(PLAYERS))
        options = {"rolls": f"Eve=16, {players}, Wolf=17>{_name(ANA)}, Wolf=16>Eve"}
        return self._turn(GM, "preroll", options, [f"Round {self.round} ·", "Eve is up"], board=f"Round {self.round}")

    def _enter_round(self) -> Turn:
        self.up = _name(ANA)
        results = ["Eve hits Wolf", self._hurt(1), _up(ANA)]
        return self._turn(GM, "round", {"text": "Eve > Wolf"}, results, Kind.ENTERED_ROUND)

    def _plan(self, player: int) -> Turn:
        options = {"action": "attack", "target": "Wolf", "emote": self._emote(player)}
        return self._turn(player, "plan", options, [], Kind.PLAN, board="📝 ready")

    def _emote(self, player: int) -> str:
        return f"Planned{self.number}r{self.round}{_name(player)}x"

    def _planned(self, player: int) -> list[str]:
        return [*self._hit(player), self._emote(player)]

    def _hit(self, player: int) -> list[str]:
        return [f"{_name(player)} hits Wolf", self._hurt(1)]

    def _hurt(self, damage: int) -> str:
        """Take this from the Wolf's health, and return the numbers beside its bar."""
        assert self.wolf is not None
        self.wolf -= damage
        return f"{self.wolf}/{_HEALTH}"
