"""Converting the JSON of format 2, which version 2.0 wrote, to format 3."""

from collections import Counter
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

_KEYS = {
    "borne": "effects",
    "deeds": "conflicts",
    "did": "kind",
    "doing": "kind",
    "ducked": "left_after_roll",
    "fate": "kind",
    "foretold": "preview",
    "gauge": "health_view",
    "gauges": "health_views",
    "promises": "outcomes",
    "recourse": "option",
    "tally": "totals",
    "upshots": "outcomes",
}
_TAGS = {
    "Befell": "GmEffectApplied",
    "Blow": "HealthLoss",
    "Guarding": "MakeGuard",
    "Harming": "GmDamage",
    "Improvising": "Improvise",
    "Readying": "ReadyPoint",
    "Restoring": "GmHealing",
    "Ticked": "EffectTicked",
    "Treating": "PointHeal",
    "Using": "UseAction",
    "Worked": "GoalAttempted",
    "d20.Healed": "d20.D20Healed",
    "d20.SheetWritten": "d20.D20SheetWritten",
    "preroll.DeedAmended": "preroll.DecisionAmended",
    "preroll.DeedDropped": "preroll.DecisionDropped",
    "preroll.DeedsStand": "preroll.ConflictsKept",
    "preroll.Hunts": "preroll.TargetSet",
    "preroll.Swept": "preroll.AttackedMany",
    "preroll.Used": "preroll.ActionUsed",
}
_HEALTH_CHANGES = {"HealthLoss", "Healing", "HealthSet"}
_UNUSED_IN_D20 = {"TraitsSet", "Departure"}
_EFFECT_KEYS = {"effect", "effects", "does", "inflicts", "worn_off"}
# For each field of format 2's effect, in the order of format 3's parts: the part's tag, and the name of its value.
_PARTS = {
    "bonuses": ("bonus", None),
    "deals": ("deals", "amount"),
    "takes": ("takes", "amount"),
    "harm": ("damage_each_round", "dice"),
    "mend": ("healing_each_round", "dice"),
    "absorbs": ("absorbs", "amount"),
    "untouchable": ("untouchable", None),
    "weak": ("weak", "damage_type"),
    "resist": ("resists", "damage_type"),
    "immune": ("immune", "damage_type"),
    "attacks": ("attacks", "amount"),
    "bars": ("bar", "action"),
    "no_action": ("no_action", None),
}


def _with_parts(value: Any, key: str = "") -> Any:
    """Return the value with every effect in it converted. `key` is the field that holds the value."""
    if isinstance(value, list):
        return [_with_parts(each, key) for each in value]
    if not isinstance(value, dict):
        return value
    if key in _EFFECT_KEYS and "name" in value and "who" not in value:  # with `who`, it is a view of an effect
        return _effect(value)
    return {name: _with_parts(each, name) for name, each in value.items()}


def _effect(old: Json) -> Json:
    parts = []
    for field, (tag, name) in _PARTS.items():
        stored = old.pop(field, [])
        for each in stored if isinstance(stored, list) else [stored]:
            parts.append({"part": tag} | ({name: each} if name else each if isinstance(each, dict) else {}))
    return old | {"parts": parts}


def _renamed(value: Any) -> Any:
    """Return the value with format 3's keys and tags, at any depth."""
    if isinstance(value, list):
        return [_renamed(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        _KEYS.get(key, key): _TAGS.get(each, each) if key in ("event", "entry") else _renamed(each)
        for key, each in value.items()
    }


def report(old: Json) -> Json:
    new: Json = _renamed(_with_parts(old))
    return new | {"events": [_ACTIONS.get(event["event"], dict)(event) for event in new.get("events", ())]}


def rulebook(old: Json) -> Json:
    for table in old["tables"]:
        del table["teraths"]
    new: Json = _with_parts(old)
    return new | {"waking": old["on_terath"]}


def party(old: Json) -> Json:
    new: Json = _with_parts(old)
    return new


def _attack(old: Json) -> Json:
    damage, target = old["damage"], old["target"]
    outcome = {"who": target, "kind": "harm", "by": old["attacker"]}
    harm = damage and outcome | {"amount": damage["amount"], "damage": damage, "falls": old["fells"]}
    own = {"face": old["roll"], "bonus": old.get("bonus", 0), "given": old["given"]}
    return _action(old, old["attacker"], "Attack", harm, {"target": target, "verdict": old["verdict"]}) | {"own": own}


def _heal(old: Json) -> Json:
    after, patient = old["after"], old["patient"]
    outcome = {"who": patient, "kind": "heal", "by": old["healer"]}
    heal = after and outcome | {"amount": after["health"] - old["health_before"]}
    result = {"target": patient, "verdict": "hit" if after else "miss", "health_view": after, "was_up": old["was_up"]}
    new = _action(old, old["healer"], "Heal", heal, result)
    if old["how"] == "point":
        return new | {"points_left": old["points_left"]}
    return new | {"own": {"face": old["roll"], "bonus": old.get("bonus", 0)}}


def _action(old: Json, by: int, name: str, main: Json | None, result: Json) -> Json:
    outcomes = [*([main] if main else []), *old.get("outcomes", ())]
    return {
        "event": "preroll.ActionUsed",
        "by": by,
        "action": name,
        "code": name.lower(),
        "targets": [result["target"]],
        "met": [result | {"against": None, "parts": None, "note": "", "outcomes": outcomes}],
        "pass_fail": True,
    }


_ACTIONS: dict[str, Callable[[Json], Json]] = {"preroll.Struck": _attack, "preroll.Healed": _heal}


def fight(old: Json) -> Json:
    numbers = old.pop("numbers", {})  # its keys are members' own words
    for combatant in (*old["roster"].values(), *old["departed"].values()):
        if "effects" in combatant:
            combatant["lasting_rows"] = combatant.pop("effects")
    old["ledger_start"] = old.pop("opening")
    new: Json = _renamed(_with_parts(old))
    entries = new.pop("ledger")
    if new["rules"] == "preroll":
        _add_log(new, entries)
        new.pop("opening_effects", None)
    kept = _HEALTH_CHANGES if new["rules"] == "preroll" else {each["entry"] for each in entries} - _UNUSED_IN_D20
    return new | {"ledger": [each for each in entries if each["entry"] in kept], "numbers": numbers}


def _add_log(fight: Json, entries: list[Json]) -> None:
    """Work out a pre-roll round's opening and log. Format 2 kept its decisions in the ledger, among their results."""
    everyone = (*fight["roster"].values(), *fight["departed"].values())
    opening = {each["id"]: _opening_state(fight, each) for each in everyone}
    for entry in reversed(entries):
        if entry["entry"] in ("TraitsSet", "SheetSet"):
            opening[entry["who"]]["traits" if entry["entry"] == "TraitsSet" else "sheet"] = entry["old"]
        elif entry["entry"] == "Inherited" and entry.get("acted"):
            opening[entry["acted"]]["acted"] = True
    for state in (*everyone, *opening.values()):
        _add_balances(state, fight["round"])
    readied = fight.pop("opening_readied", [])
    if fight["round"]:
        fight["opening"] = {"combatants": list(opening.values()), "readied": readied}
        fight["log"] = [decision for entry in entries if (decision := _decision(fight, entry))]


def _opening_state(fight: Json, fighter: Json) -> Json:
    key, kept = str(fighter["id"]), ("id", "health", "max_health", "state", "traits", "sheet")
    return {
        **{name: fighter[name] for name in kept if name in fighter},
        **fight["ledger_start"].get(key, {}),
        "effects": fight.get("opening_effects", {}).get(key, fighter.get("effects", [])),
        "points": fighter.pop("opening_points", 0),
        "missed": fighter.pop("opening_missed", 0),
        "spent": [use for use in fighter.get("spent", []) if use["round"] != fight["round"]],
    }


def _add_balances(state: Json, round: int) -> None:
    """Which limits a table has is not known here. A balance of a resource that it lacks is dropped at the next roll."""
    spent, points = state.pop("spent", []), state.pop("points", 0)
    balances = [["uses " + key, -count, 0] for key, count in Counter(use["table"] for use in spent).items()]
    balances += [["wait " + key, -1, last] for key, last in {use["table"]: use["round"] for use in spent}.items()]
    balances += [["point", points, 0]] if points else []
    state["balances"] = sorted(balances + ([["action", -1, round]] if state.pop("acted", False) else []))


def _decision(fight: Json, entry: Json) -> Json | None:
    match entry["entry"]:
        case "HealthLoss" | "Healing":
            return None
        case "Inherited":  # from format 1, which kept only the result
            return entry.get("change")
        case "TraitsSet":
            return {"entry": "TraitsSet", "who": entry["who"], "traits": entry["new"]}
        case "SheetSet":
            return {"entry": "SheetSet", "who": entry["who"], "sheet": entry["new"]}
        case "UseAction" if entry.get("fumble"):
            return {"entry": "FumbleCheck", "who": entry["by"], "target": next(iter(entry["targets"]), None)}
        case "TurnStart" | "AddedAttack":
            enemies, added = entry.get("enemies", ()), entry.get("attack")
            due = (each for each in fight["attacks"] if each["attacker"] in enemies or each["number"] == added)
            points = ((guard, attack) for attack in due for guard in attack.get("guards", ()) if guard.get("readied"))
            return entry | {"fired": [{"by": guard["by"], "attack": attack["number"]} for guard, attack in points]}
    return entry
