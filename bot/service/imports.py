"""An import before it is added: reading it, trying it on a copy of the fight, and keeping its draft."""

import asyncio
import zlib
from dataclasses import dataclass, replace

import msgspec
from msgspec import structs

from bot.rosters import Roster, RosterError, read_in_subprocess, read_text, write_list
from bot.rosters.errors import MAX_PROBLEMS, quote
from bot.rules.core import engine
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.events import SheetsOffered
from bot.rules.core.interfaces import Actor, MoveContext
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.rules.moves.edit_combatants import ApplyOfferedColumns, Import
from bot.rules.parsing.damage_types import damage_types, format_types
from bot.rules.parsing.names import fold, numbered
from bot.rules.view import FightView
from bot.service import size_limits, step_history
from bot.service.channel_state import Locks
from bot.service.fights import Fights
from bot.service.steps import Caller, SeenStep, Step
from bot.storage.codec import Report
from bot.storage.records import ImportRow

DRAFT_BYTES = 60_000  # as stored

_READERS = 2  # processes at a time
_GONE = "That import has been added already, or a newer one has taken its place. Nothing changed."


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """The step that adding a roster would make, or else the first few refusals."""

    step: SeenStep | None
    refusals: list[Refusal]


class Imports:
    """A member has one draft on a server. Its token is the id of the interaction that made it.

    A change keeps the token and raises the revision, so a draft is added at most once however it is changed.
    """

    def __init__(self, fights: Fights) -> None:
        self._fights, self._store = fights, fights.store
        self._locks, self._readers = Locks(), asyncio.Semaphore(_READERS)

    async def read_file(self, filename: str, data: bytes) -> Roster:
        async with self._readers:
            return await asyncio.to_thread(lambda: _tidied(read_in_subprocess(filename, data)))

    async def read_text(self, text: str, *, from_form: bool) -> Roster:
        return await asyncio.to_thread(read_text, text, from_form=from_form)

    async def editable(self, roster: Roster) -> str:
        """Return the text for Edit: the original if the draft has it, or else a list of its combatants."""
        return roster.text or await asyncio.to_thread(write_list, roster)

    async def rehearse(self, caller: Caller, current: Step, roster: Roster) -> Rehearsal:
        return await asyncio.to_thread(_rehearse, caller.member, current, roster.specs, self._fights.clock())

    async def keep(self, caller: Caller, roster: Roster) -> int:
        """Store a draft in place of the member's last, and return its token. A refused one has only its text."""
        async with self._locks[caller.channel]:
            await self._save(caller, caller.interaction, roster)
        return caller.interaction

    async def revise(self, caller: Caller, token: int, roster: Roster) -> Roster:
        """Store a changed draft as its next revision, unless another change came first. Return the stored draft."""
        async with self._locks[caller.channel]:
            if (stored := await self.draft(caller, token)).revision != roster.revision:
                return stored
            roster = structs.replace(roster, revision=roster.revision + 1)
            await self._save(caller, token, roster)
        return roster

    async def _save(self, caller: Caller, token: int, roster: Roster) -> None:
        kept = structs.replace(roster, text="") if roster.specs else roster
        data = await asyncio.to_thread(pack_roster, kept)
        if len(data) > DRAFT_BYTES:
            raise Refusal("draft_too_large")
        await self._store.save_import(ImportRow(caller.channel, caller.member, caller.guild, token, data))

    async def draft(self, caller: Caller, token: int) -> Roster:
        row = await self._store.kept_import(caller.channel, caller.member)
        if row is None or row.token != token:
            raise RosterError(_GONE)
        return unpack_roster(row.roster)

    async def is_waiting(self, caller: Caller, encounter: int) -> bool:
        """Return whether the member has a draft to add to this encounter. Both ids grow with time."""
        row = await self._store.kept_import(caller.channel, caller.member)
        return row is not None and row.token > encounter and bool(unpack_roster(row.roster).specs)

    async def add(self, caller: Caller, roster: Roster, token: int | None = None) -> Step:
        """Add the roster. A draft's step uses its token as the interaction id, so the database accepts it only once."""
        maker = caller if token is None else replace(caller, interaction=token)
        return await self._fights.play(maker, Import(roster.specs))

    async def apply_columns(self, caller: Caller, current: Step, number: int) -> Step:
        """Apply the columns that step `number` offered. The offer is in the step, so it outlasts later imports."""
        then = await step_history.earlier(self._store, current, number)
        offers = (each for e in then.report.events if isinstance(e, SheetsOffered) for each in e.offers or ())
        names = {who: each.name for fight in (then.fight, current.fight) for who, each in fight.roster.items()}
        sheets = [([names[each] for each in who], dict(sheet)) for who, sheet in offers]
        return await self._fights.play(caller, ApplyOfferedColumns(sheets))

    async def forget(self, caller: Caller, token: int | None = None) -> None:
        """Drop the member's draft, or only the one with this token."""
        async with self._locks[caller.channel]:
            row = await self._store.kept_import(caller.channel, caller.member)
            if row is not None and token in (None, row.token):
                await self._store.delete_import(caller.channel, caller.member)


def pack_roster(roster: Roster) -> bytes:
    return zlib.compress(msgspec.json.encode(roster))


def unpack_roster(data: bytes) -> Roster:
    return msgspec.json.decode(zlib.decompress(data), type=Roster)


def with_roles(roster: Roster, view: FightView) -> Roster:
    """Use a combatant's class as its role, if it has no role and the class is one of this fight's roles."""
    specs, strays = [], []
    for spec, calling in zip(roster.specs, roster.callings, strict=True):
        role = view.fitted("role", calling) if calling and "role" not in spec.sheet else ""
        sheet = {name: text for name, text in spec.sheet.items() if name != "class"} | {"role": role}
        specs.append(structs.replace(spec, sheet=sheet) if role else spec)
        strays += [calling] if calling and not role and "role" not in spec.sheet else []
    if tuple(specs) == roster.specs:
        return roster
    notes = [f"{quote(calling)} is none of the roles, and gave no role." for calling in dict.fromkeys(strays)]
    guesses = tuple(guess for guess in roster.guesses if guess.field != "class")
    return structs.replace(roster, specs=tuple(specs), guesses=guesses, notes=(*roster.notes, *notes))


def with_known_kinds(roster: Roster, view: FightView) -> Roster:
    """Make "3 ghouls" continue the fight's "Ghoul 1": they get its name, and its health unless they have their own."""
    kinds = {}
    for enemy in view.roster(Side.ENEMIES):
        if enemy.is_gm_enemy and not enemy.hidden and enemy.health_view and (part := numbered(str(enemy.name))):
            kinds[fold(part[0])] = part[0], enemy.health_view.max_health

    def continued(spec: CombatantSpec) -> CombatantSpec:
        name = fold(spec.name)
        kind = kinds.get(name) or kinds.get(name.removesuffix("s")) or kinds.get(name.removesuffix("es"))
        if not (kind and spec.count) or spec.side is Side.PLAYERS:
            return spec
        return structs.replace(
            spec, name=kind[0], health=kind[1] if spec.health is None and not spec.sheet else spec.health
        )

    return structs.replace(roster, specs=tuple(map(continued, roster.specs)))


def _tidied(roster: Roster) -> Roster:
    """Remove repeats and padding from the roster's lists, which in a file can reach a megabyte."""
    return structs.replace(roster, specs=tuple(map(_with_tidy_lists, roster.specs)))


def _with_tidy_lists(spec: CombatantSpec) -> CombatantSpec:
    typed = {name: text for name in ("type", "weak", "resist", "immune") if (text := getattr(spec, name))}
    try:
        return structs.replace(spec, **{key: format_types(damage_types(text)) or "none" for key, text in typed.items()})
    except Refusal:
        return spec


def _rehearse(member: int, current: Step, specs: tuple[CombatantSpec, ...], now: float) -> Rehearsal:
    """Try the import on a copy of the fight. Each refused line is dropped in turn, to find the next."""
    refusals: list[Refusal] = []
    while specs and len(refusals) < MAX_PROBLEMS:
        actor = Actor(member, member in current.gms, False)
        ctx = MoveContext(copy_of(current.fight), current.rules, lambda sides: 1, actor, current.number + 1, now)
        try:
            engine.run(ctx, Import(specs))
            step = replace(current, fight=ctx.fight, report=Report(events=tuple(ctx.events)), undone=None)
            size_limits.require_room_for_text(current, step)
        except Refusal as refusal:
            refusals.append(refusal)
            if refusal.line is None or refusal.template == "fight_full":
                break
            specs = tuple(spec for spec in specs if spec.line != refusal.line)
            continue
        if refusals:
            break
        return Rehearsal(step.seen_by(Reader.GM), [])
    return Rehearsal(None, refusals)
