"""Everything that a server stores about a member, as far as they may see it."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.rosters.roster import Roster
from bot.rules.core.plans import Plan
from bot.rules.core.visibility import Reader, redact, secrets_from
from bot.rules.view import FightView
from bot.service.imports import unpack_roster
from bot.service.privacy import rows
from bot.service.steps import History, SeenStep, Step, step_from
from bot.storage.codec import SavedCharacter, decode_character, decode_follow_state, decode_plan
from bot.storage.errors import Unreadable
from bot.storage.records import EncounterRow, StepRow
from bot.storage.store import Store

Row = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class OwnText:
    """A plan, or a text that was not posted."""

    channel: int
    display_name: str
    text: str
    plan: Plan | None


@dataclass(frozen=True, slots=True)
class OwnStep:
    at: float
    seen: SeenStep


@dataclass(frozen=True, slots=True)
class OwnFight:
    """A member's part in a fight. Its steps are decoded lazily, so read them on a thread."""

    member: int
    _latest: Step
    _steps: list[StepRow]  # those that the member made
    emotes: Mapping[int, str]  # by step

    @property
    def channel(self) -> int:
        return self._latest.encounter.channel

    @property
    def attended(self) -> bool:
        """Whether the member acted or is a GM. If not, the fight may be in a channel that they cannot read."""
        return bool(self._steps) or self.member in self._latest.gms

    def view(self) -> FightView:
        return self._latest.view(self._latest.reader(self.member))

    def characters(self) -> list[tuple[str, dict[str, str]]]:
        """Return the name and sheet of each of their characters. One that left in an earlier round has no sheet."""
        view, fight = self.view(), self._latest.fight
        combatants = (view[each.id] for each in (*fight.all_combatants(), *fight.retired))
        with_sheets = {each.id for each in fight.all_combatants()} if self.attended else set()
        return [
            (combatant.name, view.sheet(combatant.id) if combatant.id in with_sheets else {})
            for combatant in combatants
            if combatant.owner == self.member and combatant.name
        ]

    def steps(self) -> Iterator[OwnStep]:
        """Yield their steps, without what was secret then or is now. A former GM sees no drafts or cues."""
        reader = self._latest.reader(self.member)
        for step in History(self._latest.encounter, self._steps).readable():
            with suppress(Unreadable):
                seen = step.seen_by(reader, and_later=self._latest)
                if reader is not Reader.GM and (step.drafts or step.backstage):
                    seen = replace(seen, events=[], backstage=False)
                elif reader is not Reader.GM and step.secret_results:
                    seen = replace(seen, events=seen.view.see_all(step.secret_results))
                yield OwnStep(step.at, seen)


@dataclass(frozen=True, slots=True)
class MemberData:
    guild: int
    member: int
    fights: list[OwnFight]
    characters: list[tuple[str, str, SavedCharacter]]  # name, portrait, and the rest. A refused form has no name
    texts: list[OwnText]
    imports: list[tuple[list[str], str]]  # the names and the text
    rulebook_drafts: list[str]
    rulebooks: list[tuple[str, str]]  # name and text
    parties: list[tuple[str, list[str]]]  # those that they saved: its name and its members'
    in_parties: list[str]  # their characters in other members' parties
    in_imports: int  # other members' unfinished imports that have their id


async def collect(store: Store, guild: int, member: int) -> MemberData:
    own = await store.member_data.rows(guild, member)
    encounters = await rows.fights_of(store, guild, member)
    found = [await _own_fight(store, each, member, own["emotes"]) for each in encounters]
    parties, imports = await store.parties(guild), await store.member_data.imports(guild)

    def unpacked() -> MemberData:
        opened = list(rows.readable_parties(parties))
        rosters = (unpack_roster(row["roster"]) for row in own["imports"])
        others = (each for row, party in opened if row.saver != member for each in party.members)
        public, characters, drafts = secrets_from(Reader.EVERYONE), own["characters"], own["drafts"]
        texts = [OwnText(r["channel"], r["name"], r["text"], r["plan"] and decode_plan(r["plan"])) for r in drafts]
        for r in own["followed_fights"]:
            texts += (OwnText(r["channel"], r["name"], t, None) for t in decode_follow_state(r["state"]).parts.values())
        return MemberData(
            guild=guild,
            member=member,
            fights=list(filter(None, found)),
            characters=[(r["name"], r["portrait"], decode_character(r["sheet"], r["format"])) for r in characters],
            texts=texts,
            imports=[([each.name for each in roster.specs], _typed_text(roster)) for roster in rosters],
            rulebook_drafts=[row["text"] for row in own["rulebook_drafts"]],
            rulebooks=[(row["name"], row["text"]) for row in own["rulebooks"]],
            parties=[(row.name, [each.name for each in party.members]) for row, party in opened if row.saver == member],
            in_parties=sorted({each.name for each in others if each.owner == member and redact(each, public)}),
            in_imports=sum(row.member != member and rows.holds(row.roster, member) for row in imports),
        )

    return await asyncio.to_thread(unpacked)


async def _own_fight(store: Store, encounter: EncounterRow, member: int, emotes: list[Row]) -> OwnFight | None:
    if encounter.rulebook is not None:
        encounter = encounter.under((await store.rulebooks.editions([encounter.rulebook]))[encounter.rulebook])
    made, last_page = list[StepRow](), list[StepRow]()
    async for page in rows.pages(store, encounter):
        last_page = page.stored
        made += [row for row in last_page if row.actor == member]
    latest = await asyncio.to_thread(_last_readable, encounter, last_page)
    written = {row["number"]: row["text"] for row in emotes if row["encounter"] == encounter.id}
    return OwnFight(member, latest, made, written) if latest else None


def _last_readable(encounter: EncounterRow, stored: list[StepRow]) -> Step | None:
    for row in reversed(stored):
        with suppress(Unreadable):
            return step_from(encounter, row)
    return None


def _typed_text(roster: Roster) -> str:
    """Return what an import draft keeps of the text that was pasted, besides the combatants."""
    return roster.text or "\n".join(dict.fromkeys([*(guess.text for guess in roster.guesses), *roster.comments]))
