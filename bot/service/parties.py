"""Rosters saved on a server: player parties and enemy packs, and who may know what is in one."""

import asyncio
import dataclasses
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.recruit import Recruit
from bot.rules.core.scene import Scene
from bot.rules.core.settings import EnemyHealth
from bot.rules.core.state import Combatant, Side
from bot.rules.core.visibility import Reader, secrets_from, seen
from bot.rules.moves.carrying import with_wounds
from bot.rules.moves.joining import Add, as_recruit
from bot.rules.moves.sequels import party_of
from bot.rules.moves.vetting import Unvetted, unvetted_by
from bot.rules.parsing.names import checked, fold
from bot.rules.scenes import saving
from bot.service.fights import Fights
from bot.service.memory import Locks
from bot.service.saved import called, keeps, means, meant
from bot.service.sequels import untouched
from bot.service.servers import Servers
from bot.service.steps import Caller, Step
from bot.storage.records import PartyRow
from bot.storage.snapshot import FORMAT, SavedParty, decode_party, encode

LAST = "last"
MOST_PARTIES = 200
MOST_OWN_PARTIES = 50
PARTY_BYTES = 30_000  # as stored; any fight within its own limits takes less
_MOST_LISTED = 4  # names of a party's members


@dataclass(frozen=True, slots=True)
class Party:
    """A party as one member may see it."""

    name: str
    members: tuple[Recruit, ...]
    rules: str  # whose sheets they have
    saver: int | None = None
    shared: bool = False
    in_words: bool = False  # its enemies' numbers are secret in any fight that it enters
    withheld: bool = False  # it has enemies or hidden members that are not for this member
    more: int = 0  # members that a listing leaves out
    scene: Scene | None = None
    unvetted: Unvetted = dataclasses.field(default_factory=Unvetted)

    @property
    def has_secrets(self) -> bool:
        return self.withheld or self.scene is not None or _seen(self.members, Reader.EVERYONE) != self.members

    @property
    def has_wounds(self) -> bool:
        return any(member.carried for member in self.members)

    def rested(self) -> "Party":
        return dataclasses.replace(self, members=tuple(replace(member, carried=None) for member in self.members))

    def under(self, rules: str) -> list[Recruit]:
        """A sheet means something only under the rules that it was written for."""
        return [member if rules == self.rules else replace(member, sheet={}) for member in self.members]


@dataclass(frozen=True, slots=True)
class _Access:
    """The parties whose names a member may see, and whose secrets they may read."""

    member: int
    rows: list[PartyRow]
    trusted: bool  # with everything on the server
    assists: int | None  # whoever started the channel's open fight, if the member is one of its GMs

    def open(self, row: PartyRow) -> Party:
        saved = decode_party(row.members, row.format)
        entitled = (
            row.shared or self.trusted or row.saver in (self.member, self.assists) or saved.starter == self.member
        )
        return _opened(row, saved, Reader.GM if entitled else Reader.EVERYONE)

    def named(self, typed: str, *, exactly: bool = False) -> PartyRow:
        found = called(self.rows, typed) if exactly else meant(self.rows, typed)
        if len(found) == 1:
            return found[0]
        if not self.rows:
            raise Refusal("no_parties")
        if found:
            raise Refusal("ambiguous_beginning", typed=typed, names=[row.name for row in found])
        raise Refusal("unknown_party", typed=typed, names=[row.name for row in self.rows])


class Parties:
    def __init__(self, fights: Fights, servers: Servers) -> None:
        self._fights, self._servers, self._store, self._locks = fights, servers, fights.store, Locks()

    async def names(self, caller: Caller) -> list[str]:
        return [row.name for row in (await self._access(caller)).rows]

    async def listing(self, caller: Caller) -> list[Party]:
        """Each with only its first few members. Opening 200 large ones takes a while, and is done on a thread."""
        access = await self._access(caller)
        return await asyncio.to_thread(lambda: [_in_brief(access.open(row)) for row in access.rows])

    async def find(self, caller: Caller, typed: str) -> Party:
        """Refused if there is nothing in it for this member."""
        access = await self._access(caller)
        party = access.open(access.named(typed))
        if not party.members:
            raise Refusal("party_secret", name=party.name)
        return party

    async def for_start(self, caller: Caller, typed: str, wounds: bool | None = None) -> Party:
        """A saved party, by default as it was saved; or for "last" the previous fight's players, by default rested."""
        if not means(LAST, typed):
            party = await self.find(caller, typed)
            return party.rested() if wounds is False else party
        passed_over = []
        async for step in self._fights.latest_first(caller.channel):
            reader = Reader.GM if await self._servers.trusts(caller) else step.reader(caller.member)
            # Unlike a saved party, it does not admit that anyone was left out.
            if members := _seen(party_of(step.rules, step.fight, wounds=bool(wounds)), reader):
                unvetted = unvetted_by(caller.member, step.rules, step.fight)
                party = Party(LAST, members, step.fight.rules, unvetted=unvetted)
                if not await untouched(self._fights, step):
                    return party
                passed_over.append(party)
        if not passed_over:
            raise Refusal("no_last_party")
        return passed_over[0]

    async def save(
        self, caller: Caller, typed: str, side: Side | None, *, shared: bool = False, wounds: bool = False
    ) -> tuple[Party, Party | None]:
        """Returns the party, and the one that it replaced."""
        step = await self._fights.current(caller)
        if caller.member not in step.gms:
            raise Refusal("gm_only", deed="save_party")
        name = checked(typed, "party_name")
        if means(LAST, name):
            raise Refusal("party_called_last")
        saved = encode(prepared := _as_prepared(step, side, wounds=wounds))
        if len(saved) > PARTY_BYTES:
            raise Refusal("party_too_large")
        async with self._locks[caller.guild]:
            rows = await self._store.parties(caller.guild)
            old = next(iter(called(rows, name)), None)
            if old and not keeps(caller, old):
                raise Refusal("party_overwrite", name=old.name)
            if old and step.fight.round and (lost := _cues(_whole(old).scene) - _cues(prepared.scene)) > 0:
                raise Refusal("party_loses_cues", name=old.name, count=lost)
            if not old and len(rows) >= MOST_PARTIES:
                raise Refusal("too_many_parties", most=MOST_PARTIES)
            if not old and sum(row.saver == caller.member for row in rows) >= MOST_OWN_PARTIES:
                raise Refusal("too_many_own_parties", most=MOST_OWN_PARTIES)
            key, saver = (old.key, old.saver) if old else (fold(name), caller.member)
            row = PartyRow(caller.guild, key, name, saver, FORMAT, saved, shared)
            await caller.require_awaited()
            await self._store.save_party(row)
            return _whole(row), _whole(old) if old else None

    async def load(self, caller: Caller, typed: str, hidden: bool | None) -> tuple[Step, Party]:
        """Add a party to the fight: hidden as it was saved, unless `hidden` says otherwise."""
        step = await self._fights.current(caller)
        if caller.member not in step.gms:
            raise Refusal("gm_only", deed="add_combatants")
        party, rules = await self.find(caller, typed), step.fight.rules
        move = Add(
            party.under(rules), lenient=True, renumber=True, hidden=hidden, in_words=party.in_words, scene=party.scene
        )
        return await self._fights.play(caller, move), party

    async def delete(self, caller: Caller, typed: str) -> Party:
        async with self._locks[caller.guild]:
            row = (await self._access(caller)).named(typed, exactly=True)  # there is no undo for this
            if not keeps(caller, row):
                raise Refusal("party_delete", name=row.name)
            await caller.require_awaited()
            await self._store.delete_party(caller.guild, row.key)
            return _whole(row)

    async def _access(self, caller: Caller) -> _Access:
        """Whoever runs or may start the channel's fight sees every party's name; a player in it, only their own."""
        step = await self._fights.latest(caller.channel)
        is_gm = step is not None and not step.ended and caller.member in step.gms
        if step is None or step.ended:
            await self._servers.admit_gm(caller)
        rows = await self._store.parties(caller.guild)
        if step is not None and not (step.ended or is_gm or caller.manager):
            rows = [row for row in rows if row.saver == caller.member]
            if not rows:
                raise Refusal("parties_in_fight")
        assists = step.fight.starter if step is not None and is_gm else None
        return _Access(caller.member, rows, await self._servers.trusts(caller), assists)


def _seen(members: list[Recruit] | tuple[Recruit, ...], reader: Reader) -> tuple[Recruit, ...]:
    secrets = secrets_from(reader)
    return tuple(member for member in members if seen(member, secrets) is not None)


def _opened(row: PartyRow, saved: SavedParty, reader: Reader) -> Party:
    members = _seen(saved.members, reader)
    in_words = saved.in_words and any(member.side is Side.ENEMIES for member in members)
    scene = saved.scene if reader is Reader.GM else None
    withheld = len(members) < len(saved.members) or scene is not saved.scene
    return Party(row.name, members, saved.rules, row.saver, row.shared, in_words, withheld, scene=scene)


def _in_brief(party: Party) -> Party:
    return dataclasses.replace(party, members=party.members[:_MOST_LISTED], more=len(party.members[_MOST_LISTED:]))


def _whole(row: PartyRow) -> Party:
    return _opened(row, decode_party(row.members, row.format), Reader.GM)


def _as_prepared(step: Step, side: Side | None, *, wounds: bool) -> SavedParty:
    """A party keeps the secrecy that it was prepared with, whatever the fight has revealed since."""
    fight = step.fight
    chosen = [combatant for combatant in fight.roster.values() if side in (None, _saved_with(combatant))]
    if not chosen:
        raise Refusal("nobody_to_save")
    members = tuple(_prepared(step, each) for each in chosen)
    if wounds:
        members = tuple(with_wounds(r, step.rules, fight, c) for r, c in zip(members, chosen, strict=True))
    scene = saving.as_prepared(fight) if side is not Side.PLAYERS and (fight.goals or fight.cues) else None
    return SavedParty(members, fight.rules, fight.settings.enemy_health is EnemyHealth.WORDS, fight.starter, scene)


def _cues(scene: Scene | None) -> int:
    return len(scene.cues) if scene else 0


def _saved_with(combatant: Combatant) -> Side:
    """A bystander belongs to the scene, and not to the party."""
    return Side.ENEMIES if combatant.bystander else combatant.side


def _prepared(step: Step, combatant: Combatant) -> Recruit:
    """The effects that someone's action has brought are no part of the preparation."""
    recruit = replace(as_recruit(step.rules, step.fight, combatant), hidden=_held_back(combatant))
    if _saved_with(combatant) is Side.PLAYERS:
        return recruit
    return replace(recruit, effects=tuple(borne.effect for borne in combatant.borne if borne.by is None))


def _held_back(combatant: Combatant) -> bool:
    """A player's character who has made their entrance is one of the party from then on."""
    return combatant.hidden or (combatant.reserve and combatant.owner is None)
