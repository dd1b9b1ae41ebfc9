"""/encounter export: the state as JSON. Only a GM is given it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import asdict

from bot.rules.core import ledger
from bot.rules.core.events import DiceRolled
from bot.rules.core.state import Attack, Combatant, Side, Totals
from bot.rules.core.visibility import Reader
from bot.rules.scenes.events import GroupChecked
from bot.service.steps import Step

EXPORT_FORMAT = 1

_VITALS = ("name", "side", "health", "max_health", "state")
_GOAL = ("name", "progress", "needs", "state", "dc", "last_round")
_TOTALS = ("dealt", "taken", "healed", "stopped", "twenties", "start", "received", "adjusted")


def as_json(step: Step, history: Iterable[Step] = ()) -> str:
    fight, all_totals = step.fight, ledger.totals(step.fight, step.rules)
    rolls, checks = list[dict[str, Any]](), list[dict[str, Any]]()
    for each in history:
        rolls += _rolls(each)
        checks += _checks(each)
    turn = None if fight.ended else fight.turn
    left = [c for c in (*fight.retired, *fight.departed.values()) if not c.succeeded]
    state = {
        "format": EXPORT_FORMAT,
        "rules": fight.rules,
        "rulebook": fight.book.name or None,
        "title": fight.title,
        "ended": fight.ended,
        "round": fight.round,
        "turn": turn if turn is None or isinstance(turn, Side) else fight.get(turn).name,
        "settings": asdict(fight.settings),
        "combatants": [_combatant(step, combatant, all_totals[combatant.id]) for combatant in fight.roster.values()],
        "removed": [_removed(c, all_totals.get(c.id, c.totals)) for c in left],
        "goals": [_fields(goal, *_GOAL) for goal in fight.goals],
        "rolls": rolls,
        "checks": checks,
        "attacks": [_attack(step, attack) for attack in fight.attacks],
    }
    return json.dumps(state, ensure_ascii=False, indent=1)


def _fields(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def _combatant(step: Step, combatant: Combatant, totals: Totals) -> dict[str, Any]:
    return {
        **_fields(combatant, *_VITALS, "away", "hidden", "bystander", "rival", "attacks", "type"),
        **asdict(combatant.traits),
        "owner": None if combatant.owner is None else str(combatant.owner),  # too large for JavaScript's numbers
        "effects": sorted(active.effect.name for active in combatant.effects),
        "totals": _fields(totals, *_TOTALS),
        **step.rules.presentation.export_combatant(step.fight, combatant),
    }


def _removed(combatant: Combatant, totals: Totals) -> dict[str, Any]:
    return _fields(combatant, *_VITALS, "hidden", "rival") | {"totals": _fields(totals, *_TOTALS)}


def _rolls(step: Step) -> Iterator[dict[str, Any]]:
    for event in step.secret_results or step.report.events:
        if isinstance(event, DiceRolled):
            yield {
                **_origin(step),
                **asdict(event),
                "stats": [asdict(stat) for stat in event.stats],
                "character": None if event.character is None else step.seen_by(Reader.GM).view[event.character].name,
            }


def _checks(step: Step) -> Iterator[dict[str, Any]]:
    for event in step.secret_results or step.report.events:
        if isinstance(event, GroupChecked):
            view = step.seen_by(Reader.GM).view
            results = [{"name": view[roll.who].name, "total": roll.total} for roll in event.rolls]
            yield {**_origin(step), **_fields(event, "what", "dc"), "results": results}


def _origin(step: Step) -> dict[str, Any]:
    return {
        "round": step.header.round,
        "who": step.report.who,
        "member": str(step.actor) if step.actor else None,
        "secret": bool(step.secret_results),
    }


def _attack(step: Step, attack: Attack) -> dict[str, Any]:
    return {
        "number": attack.number,
        **{role: step.fight.get(getattr(attack, role)).name for role in ("attacker", "target", "taken_by")},
        **_fields(attack, "roll", "final", "result", "damage"),
        **step.rules.presentation.export_attack(attack),
    }
