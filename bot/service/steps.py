"""What the service takes and gives: who is asking, and a step that has been stored."""

from dataclasses import dataclass
from typing import Any

from bot.rules import turns
from bot.rules.catalog import RULE_SETS
from bot.rules.model import Fight
from bot.rules.ruleset import RuleSet
from bot.storage.records import EncounterRow, StepRow
from bot.storage.snapshot import FORMAT, Report, decode, encode


@dataclass(frozen=True, slots=True)
class Caller:
    guild: int
    channel: int
    member: int
    name: str
    interaction: int
    manager: bool = False  # has Manage Server
    roles: frozenset[int] = frozenset()
    encounter: int | None = None  # the one that a pressed button belongs to


@dataclass(frozen=True, slots=True)
class Step:
    """A change and the fight after it. The fight is shared by all who read it, so it is never changed in place."""

    encounter: EncounterRow  # as first read: its `ended`, `posted` and `board` are not kept current
    number: int
    top: int  # the step that an undo would take back; 0 if there is none
    actor: int | None
    at: float
    fight: Fight
    report: Report

    @property
    def rules(self) -> RuleSet[Any]:
        return RULE_SETS[self.encounter.rules]

    def row(self, interaction: int | None) -> StepRow:
        report, state = encode(Report, self.report), encode(self.rules.fight_type, self.fight)
        due = turns.due(self.fight)
        return StepRow(
            self.encounter.id, self.number, interaction, self.actor, self.at, self.top, due, FORMAT, report, state
        )


def step_from(encounter: EncounterRow, row: StepRow) -> Step:
    fight = decode(RULE_SETS[encounter.rules].fight_type, row.state, row.format)
    return Step(encounter, row.number, row.top, row.actor, row.at, fight, report_of(row))


def report_of(row: StepRow) -> Report:
    return decode(Report, row.report, row.format)
