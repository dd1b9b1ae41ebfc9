"""Rosters saved on a server: player parties and enemy packs."""

from bot.rules.enlist import Enlist, as_recruit
from bot.rules.errors import Refusal
from bot.rules.names import LABEL_BREAK, checked, fold, starts
from bot.rules.recruit import Recruit, Side
from bot.rules.wording import clean, listed, quoted
from bot.service.fights import Fights
from bot.service.memory import Locks
from bot.service.servers import Servers
from bot.service.steps import Caller, Step
from bot.storage.records import PartyRow
from bot.storage.snapshot import FORMAT, decode, encode

LAST = "last"
MOST_PARTIES = 200


def members(party: PartyRow) -> list[Recruit]:
    return decode(list[Recruit], party.members, party.format)


class Parties:
    def __init__(self, fights: Fights, servers: Servers) -> None:
        self._fights, self._servers, self._store, self._locks = fights, servers, fights.store, Locks()

    async def visible(self, caller: Caller) -> list[PartyRow]:
        return (await self._access(caller))[0]

    async def listing(self, caller: Caller) -> list[tuple[PartyRow, bool]]:
        """Each party that the member may see, and whether they may look inside it."""
        parties, in_charge = await self._access(caller)
        return [(party, in_charge or _open_to(caller, party)) for party in parties]

    async def find(self, caller: Caller, typed: str, *, exactly: bool = False) -> PartyRow:
        return _named(await self.visible(caller), typed, exactly=exactly)

    async def for_export(self, caller: Caller, typed: str) -> PartyRow:
        parties, in_charge = await self._access(caller)
        party = _named(parties, typed)
        if not (in_charge or _open_to(caller, party)):
            raise Refusal(f"{party.name} holds a GM's secrets. Ask whoever saved it, or export it in your own fight.")
        return party

    async def _access(self, caller: Caller) -> tuple[list[PartyRow], bool]:
        """The parties that a member may see, and whether they are in charge here.

        A GM or server manager sees them all; anyone else in another's fight, only their own.
        """
        parties = await self._store.parties(caller.guild)
        step = await self._fights.latest(caller.channel)
        fight = step.fight if step is not None and not step.fight.ended else None
        if caller.manager or (fight is not None and caller.member in fight.gms):
            return parties, True
        if fight is None:
            await self._servers.admit_gm(caller)
            return parties, False
        if own := [party for party in parties if party.saver == caller.member]:
            return own, False
        raise Refusal("Only the GM and assistants can use saved parties during a fight. Ask them.")

    async def for_start(self, caller: Caller, typed: str) -> list[Recruit]:
        """A saved party, or for "last" the players of this channel's previous fight."""
        if not _means_last(typed):
            return members(await self.find(caller, typed))
        step = await self._fights.latest(caller.channel)
        recruits = _recruits(step, Side.PLAYERS) if step else []
        if not recruits:
            raise Refusal("This channel has no earlier players. Start without a party, and let people Join.")
        return recruits

    async def save(self, caller: Caller, typed: str, side: Side | None) -> PartyRow:
        step, name = await self._fights.current(caller), checked(typed, "A party's name")
        if caller.member not in step.fight.gms:
            raise Refusal("Only the GM and assistants can save a party. Ask them.")
        if _means_last(name):
            raise Refusal("The name “last” always means a channel's previous players. Pick another.")
        if not (recruits := _recruits(step, side)):
            raise Refusal("There is nobody to save. Add combatants first.")
        async with self._locks[caller.guild]:
            if old := await self._store.party(caller.guild, fold(name)):
                _require_keeper(caller, old, "overwrite it. Pick another name")
            elif len(await self._store.parties(caller.guild)) >= MOST_PARTIES:
                raise Refusal(f"A server keeps up to {MOST_PARTIES} parties. Make room with /party delete.")
            saver = old.saver if old else caller.member
            party = PartyRow(caller.guild, fold(name), name, saver, FORMAT, encode(list[Recruit], recruits))
            await self._store.save_party(party)
            return party

    async def load(self, caller: Caller, typed: str, hidden: bool | None) -> Step:
        """Add a party to the fight: hidden as it was saved, unless `hidden` says otherwise."""
        recruits = members(await self.find(caller, typed))
        return await self._fights.play(caller, Enlist(recruits, lenient=True, renumber=True, hidden=hidden))

    async def delete(self, caller: Caller, typed: str) -> PartyRow:
        async with self._locks[caller.guild]:
            party = await self.find(caller, typed, exactly=True)  # there is no undo for this
            _require_keeper(caller, party, "delete it. Ask them")
            await self._store.delete_party(caller.guild, party.key)
            return party


def _named(parties: list[PartyRow], typed: str, *, exactly: bool = False) -> PartyRow:
    key = fold(clean(typed))
    found = [party for party in parties if party.key == key]
    found = found or [party for party in parties if key and not exactly and starts(party.key, key)]
    if len(found) == 1:
        return found[0]
    if not parties:
        raise Refusal("This server has no saved party. Add combatants to a fight, then use /party save.")
    names = listed((party.name for party in found or parties), last="or")
    raise Refusal(f"No one party is called {quoted(typed)}. Pick from {names}.")


def _open_to(caller: Caller, party: PartyRow) -> bool:
    """For someone who is not in charge here. Otherwise a player could read tonight's enemies from another channel."""
    return party.saver == caller.member or not any(r.side is Side.ENEMIES or r.hidden for r in members(party))


def _means_last(typed: str) -> bool:
    """A phone may send the whole autocomplete label rather than its value."""
    return fold(clean(typed).partition(LABEL_BREAK)[0]) == LAST


def _recruits(step: Step, side: Side | None) -> list[Recruit]:
    return [as_recruit(step.rules, c) for c in step.fight.roster.values() if side in (None, c.side)]


def _require_keeper(caller: Caller, party: PartyRow, what: str) -> None:
    if party.saver != caller.member and not caller.manager:
        raise Refusal(f"Only whoever saved {party.name}, or a server manager, can {what}.")
