"""/encounter export: the state as JSON, and the whole log as text."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from bot.rules.model import Attack, Combatant
from bot.rules.recruit import Side
from bot.rules.wording import reveal
from bot.service.steps import Step, report_of
from bot.storage.records import StepRow

EXPORT_FORMAT = 1


def as_json(step: Step) -> str:
    fight = step.fight
    turn = None if fight.ended else fight.turn
    state = {
        "format": EXPORT_FORMAT,
        "rules": fight.rules,
        "title": fight.title,
        "ended": fight.ended,
        "round": fight.round,
        "turn": turn if turn is None or isinstance(turn, Side) else fight.get(turn).name,
        "settings": asdict(fight.settings),
        "combatants": [_combatant(step, combatant) for combatant in fight.roster.values()],
        "attacks": [_attack(step, attack) for attack in fight.attacks],
    }
    return json.dumps(state, ensure_ascii=False, indent=1)


def _combatant(step: Step, combatant: Combatant) -> dict[str, Any]:
    shared = ("name", "side", "health", "max_health", "state", "away", "hidden", "attacks", "type")
    return {
        **{name: getattr(combatant, name) for name in (*shared, "weak", "resist", "immune")},
        "owner": None if combatant.owner is None else str(combatant.owner),  # too large for JavaScript's numbers
        "totals": asdict(combatant.tally),
        **step.rules.export_combatant(step.fight, combatant),
    }


def _attack(step: Step, attack: Attack) -> dict[str, Any]:
    return {
        "number": attack.number,
        **{role: step.fight.get(getattr(attack, role)).name for role in ("attacker", "target", "taken_by")},
        **{name: getattr(attack, name) for name in ("roll", "final", "result", "damage")},
        **step.rules.export_attack(attack),
    }


def as_log(step: Step, rows: Sequence[StepRow]) -> str:
    return "\n".join([f"{step.fight.title or 'Encounter'} ({step.rules.title} rules). Times are UTC.", *_log(rows), ""])


def _log(rows: Sequence[StepRow]) -> Iterator[str]:
    reports = [report_of(row) for row in rows]
    undone_by = {report.undid: row.number for row, report in zip(rows, reports, strict=True)}
    for row, report in zip(rows, reports, strict=True):
        who = "timer" if row.actor is None else f"{report.who} ({row.actor})"
        marks = " [dice set by the GM]" * report.given
        marks += f" [undone in step {undone_by[row.number]}]" if row.number in undone_by else ""
        when = datetime.fromtimestamp(row.at, UTC)
        yield f"\nStep {row.number}, {when:%Y-%m-%d %H:%M:%S}, {who}: {reveal(report.summary, gm=True)}{marks}"
        for line in report.lines:
            if line.text:
                yield f"    {reveal(line.text, gm=True)}{f' member {line.member}' if line.member else ''}"
        if report.dice:
            yield "    Dice rolled: " + ", ".join(f"d{sides}={face}" for sides, face in report.dice)
