"""Converting the JSON of format 2, which version 2.0 wrote, to format 3."""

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
    new: Json = _renamed(old)
    return new


def fight(old: Json) -> Json:
    numbers = old.pop("numbers", {})  # its keys are members' own words
    for combatant in (*old["roster"].values(), *old["departed"].values()):
        if "effects" in combatant:
            combatant["lasting_rows"] = combatant.pop("effects")
    old["ledger_start"] = old.pop("opening")
    new: Json = _renamed(old)
    return new | {"numbers": numbers}
