"""Taking a member out of anything stored. It walks every field, so a new one is covered unless it is named here."""

import re
import zlib
from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec import Struct, structs

from bot.rules.core.effects import Bonus, Effect
from bot.rules.core.events import OldLine, OldWords, SheetProposed
from bot.rules.core.facts import Event
from bot.rules.core.recruit import Recruit
from bot.rules.core.rulebook import ATTACK, DEFENCE, HEAL, Rulebook
from bot.rules.core.scene import Does, Goal, Then, Whom
from bot.rules.core.state import FORMER_MEMBER, Combatant, EffectSet, Fight, Side
from bot.rules.d20.boosts import KINDS
from bot.rules.d20.state import UsedUp
from bot.rules.outcomes.facts import Bearing, EffectsEnded, Ticked, TurnLost
from bot.rules.parsing.lookup import EVERYONE, SIDES
from bot.rules.parsing.names import fold, numbered
from bot.rules.parsing.stats import stat_key
from bot.rules.scenes.events import CueLacks
from bot.service.privacy.cast import Cast
from bot.storage.snapshot import Report

T = TypeVar("T")

SOMEONE, ERASED = "A former member", "(erased)"
_LETTERS, _CODE = "BCDFGHJKLMNPQRSTVWXZ", 4

_VACATED = frozenset({"owner", "starter", "last_gm"})  # these become None, and any other id FORMER_MEMBER
_OWN_WORDS = frozenset({"description", "label"})  # of whoever made the step
_NO_NAMES = frozenset(
    {"action", "book", "callings", "code", "damage", "dice", "die", "fields", "harm", "immune", "key", "kind"}
    | {"meant", "mend", "offers", "resist", "role", "roles", "rows", "rules", "scene", "scores", "sheet"}
    | {"sheets", "stats", "table", "traits", "type", "uses", "using", "weak"}
    | {"guards", "names", "set_by_gm", "takes", "terms"}
)
"""Texts that the rules look things up by. A character may be called "fire" or "d20"."""
_STATS = frozenset({ATTACK, DEFENCE, HEAL, *KINDS})
_GROUPS = frozenset({EVERYONE, *SIDES})
_OLD_ACT = re.compile(r".*(?= · (?:Rolled [^·]*|Major action); the GM judges\.$)")


def _placeholder(seed: int, who: int) -> str:
    """Of letters, since names that end in numbers make a group."""
    number, base = zlib.crc32(str(seed).encode()) + who * 7919, len(_LETTERS)
    return "Former player " + "".join(_LETTERS[number // base**place % base] for place in range(_CODE))


def stem(name: str) -> str:
    return part[0] if (part := numbered(name)) else name


class Scrub:
    """For one fight, party or import. Whatever holds nothing of the member is returned as the same object.

    A namesake elsewhere is somebody else, so it knows only their names here, and in texts any `aliases`.
    """

    def __init__(self, member: int, cast: Cast, aliases: Iterable[str] = ()) -> None:
        self._member, self._id = member, re.compile(rf"<@!?{member}>|(?<!\d){member}(?!\d)")
        keys, others = {fold(each.name) for each in cast.characters(member)}, cast.played_by_others(member)
        unplayed = [b for b in cast.bearers if b.playable and b.id not in others and fold(b.name) in keys]
        self._renamed = {(b.id, b.name): _placeholder(cast.seed, b.id) for b in (*cast.characters(member), *unplayed)}
        self.witnesses = cast.witnesses(member, {who for who, _ in self._renamed})

        kept = {b.name for b in cast.bearers if (b.id, b.name) not in self._renamed}
        spared = {fold(each) for name in kept for each in (name, stem(name))} | _GROUPS
        loose = [name for name in (*cast.display_names(member), *aliases) if fold(name) and fold(name) not in spared]
        theirs = dict.fromkeys(loose, SOMEONE) | {name: new for (_, name), new in self._renamed.items()}
        stems = {fold(stem(name)): new for name, new in theirs.items() if fold(stem(name)) not in spared}
        self._whole = stems | {fold(name): new for name, new in theirs.items()}
        # Others' names stand for themselves, and the longest wins: "Ana Lee" does not mention "Ana".
        same = (*kept, *self._renamed.values(), SOMEONE, *(name for _, name in cast.makers if name))
        self._words = {name: name for name in same} | theirs if theirs else {}
        longest_first = sorted(self._words, key=len, reverse=True)
        self._any_word = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")
        self._any_case = re.compile(self._any_word.pattern, re.IGNORECASE)
        self._keys = {fold(name): new for name, new in self._words.items() if fold(name)}
        self._any_key = re.compile("|".join(map(re.escape, sorted(self._keys, key=len, reverse=True))))
        self._theirs = {fold(name) for name in theirs}
        self._stats, self._typed_stats = _STATS | cast.stats, cast.typed_stats
        self._effects = cast.effects

    def report(self, report: Report[Event], actor: int | None) -> Report[Event]:
        events = self.of(report.events, own=actor == self._member)
        if actor == self._member:
            return structs.replace(report, who=SOMEONE, events=events)
        return report if events is report.events else structs.replace(report, events=events)

    def recruits(self, recruits: tuple[Recruit, ...]) -> tuple[Recruit, ...]:
        """With no side and no owner, one would be an enemy."""
        return tuple(
            self._struct(each, {"name": self._renamed.get((place, each.name), each.name)} | self._side(each))
            for place, each in enumerate(recruits)
        )

    def of(self, value: T, field: str = "", *, own: bool = False) -> T:
        """`own` says that the member made the step which it is part of."""
        new: T = self._walk(value, field, own)
        return value if new == value else new

    def _side(self, recruit: Recruit) -> dict[str, Any]:
        return {"side": Side.PLAYERS} if recruit.owner == self._member else {}

    def _walk(self, value: Any, field: str, own: bool) -> Any:
        kind = type(value)
        if kind is int:
            return value if value != self._member else None if field in _VACATED else FORMER_MEMBER
        if not value or kind is Rulebook or field == "stats":
            return value
        if kind is str and field in ("stat", "bars"):
            return self._stat_key(value) if field == "stat" else self._stat(value)
        if kind is str:
            return value if field in _NO_NAMES else self._text(value, field, own)
        if kind is tuple or kind is list:
            return kind([self._walk(each, field, own) for each in value])
        if kind is dict:
            return {self._walk(key, field, own): self._walk(each, field, own) for key, each in value.items()}
        return self._struct(value, self._special(value, own), own) if isinstance(value, Struct) else value

    def _struct(self, value: Any, given: dict[str, Any], own: bool = False) -> Any:
        fields = (name for name in value.__struct_fields__ if name not in given)
        return structs.replace(value, **given, **{name: self._walk(getattr(value, name), name, own) for name in fields})

    def _special(self, value: Struct, own: bool) -> dict[str, Any]:
        match value:
            case Combatant():
                return {"name": self._renamed.get((value.id, value.name), value.name)}
            case Whom(id=int(who)):
                by_id = {fold(name): new for (id, name), new in self._renamed.items() if id == who}
                return {"name": by_id.get(fold(value.name), value.name)}
            case Whom():
                key = fold(value.name)
                return {"name": value.name if key in _GROUPS else self._whole.get(key, value.name)}
            case Goal():
                stat = self._stat(value.stat)
                return {"stat": stat} | ({"name": stat} if value.name == value.stat != stat else {})
            case Effect() | EffectSet() | Bearing() | Ticked() | TurnLost():
                return {"name": self._effect(value.name)}
            case EffectsEnded() | UsedUp():
                return {"names": tuple(map(self._effect, value.names))}
            case Then(does=Does.LOSES):
                return {"text": self._effect(value.text)}
            case Bonus(named=named) if named:
                return {"named": (new := self._stat(named)), "stat": value.stat if new == named else stat_key(new)}
            case Fight():
                others = {each.id for each in value.roster.values() if each.owner != self._member}
                theirs = ({who for who, _ in self._renamed} | value.roster.keys()) - others
                return {
                    "gms": tuple(gm for gm in value.gms if gm != self._member) or (FORMER_MEMBER,),
                    "proposals": tuple(each for each in value.proposals if each.who not in theirs),
                }
            case SheetProposed() if own or any(who == value.who for who, _ in self._renamed):
                return {"fields": (), "keeps": ()}
            case CueLacks():
                return {"names": self._walk(value.names, "name", own)}
            case OldLine():
                return {"pings": tuple(each for each in value.pings if each != self._member)}
            case OldWords() if own:
                return {"detail": self._text(_OLD_ACT.sub(ERASED, value.detail, count=1), "detail", own)}
        return {}

    def _effect(self, name: str) -> str:
        """The rulebook's keep their names, or the same one again would add up."""
        return name if fold(name) in self._effects else self._text(name, "name", own=False)

    def _stat(self, typed: str) -> str:
        """A goal's, a check's or an effect's. One that a sheet or the rules have stays, or a roll would change."""
        if not self._theirs or stat_key(typed) in self._stats:
            return typed
        return self._any_case.sub(lambda found: self._in_place_of(found[0]), typed)

    def _stat_key(self, key: str) -> str:
        """It has lost its spaces, so a name in it cannot be told from a part of a word."""
        if key in self._typed_stats:
            return stat_key(self._stat(self._typed_stats[key]))
        if not self._theirs or key in self._stats:
            return key
        return self._any_key.sub(lambda found: fold(self._in_place_of(found[0])), key)

    def _in_place_of(self, name: str) -> str:
        return self._keys[fold(name)] if fold(name) in self._theirs & self._keys.keys() else name

    def _text(self, text: str, field: str, own: bool) -> str:
        if field in _OWN_WORDS and own:
            return ERASED
        text = self._id.sub("", text)
        if field in _OWN_WORDS or not self._words:
            return text
        if text not in self._words and fold(text) in self._whole:
            return self._whole[fold(text)]
        return self._any_word.sub(lambda found: self._words[found[0]], text)
