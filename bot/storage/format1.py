"""Converting the JSON of format 1, which version 1.0 wrote, to format 2.

Unknown keys pass through, so that decoding rejects them. Format 2 kept format 1's finished lines unchanged, and
`with_text_events` converts those to today's text events.
"""

import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from bot.rules.core.state import Fight
from bot.rules.parsing.damage_types import one_type

Json = dict[str, Any]

# Format 1's lines marked each secret: the GM's text, and then everyone else's.
_SECRET = re.compile("\x0e(.*?)\x1a(.*?)\x0f", re.DOTALL)
# The story recognises a finished line by its icon and wording.
_NOT_IN_STORY = frozenset(["", "⚙️", "✅", "❌", "🌟", "↩️", "⏭️", "📌", "📜", "✏️", "🚫", "👋", "🔀", "⚠️", "•"])
_HOUSEKEEPING = re.compile(r"^Round \d+$|GM:$|: away\.$| can still | is now played by|readied point fires")
_ARRIVALS = ("🙋", "👹")
_ATTACK = re.compile(r"\d+\. (.+) → (.+?)(?: \(for (.+)\))?")
_LANDED = re.compile(r": (hits|misses)(?: for (\d+))?")
_DAMAGE = re.compile(r"needed \d+: damage (\d+)|: .*hit, (?:.* = )?(\d+) \w")
_DESCRIPTION = re.compile(r".*(?= · (?:Rolled [^·]*|Major action); the GM judges\.$)")
_OWN_TEXT = "\x0e"  # stands in for a member's own words while a line is taken apart; no line can contain it

_TRAITS = ("weak", "resist", "immune")
_SHEET = ("calling", "ac", "bonus", "damage", "weapon")


def party(members: list[Json]) -> Json:
    """Convert a party. Only d20 had sheets. "fire & ice" and "all" were each one damage type, and stay so."""
    for member in members:
        member["type"] = member["type"] and one_type(member["type"])
    return {"members": members, "rules": "d20" if any(member.get("sheet") for member in members) else "preroll"}


def report(old: Json) -> Json:
    """Convert a report, which format 1 stored as finished lines."""
    lines, summary, card_from = [_line(line) for line in old.pop("lines")], old.pop("summary"), old.pop("card_from")
    if card_from is not None:
        lines.insert(card_from, {"event": "TurnBegan"})
    if old.pop("reminder"):
        lines.append({"event": "Reminded", "turn": None})
    lead = {"event": "OldSummary", "public": _public(summary), "whole": _whole(summary)}
    return old | {"events": [lead, *lines]}


def _line(old: Json) -> Json:
    public = None if old["private"] else {"head": _public(old["head"]), "detail": _public(old["detail"])}
    whole = {"head": _whole(old["head"]), "detail": _whole(old["detail"])}
    return {
        "event": "OldLine",
        "public": public,
        "whole": None if whole == public else whole,
        "icon": old["icon"],
        "pings": old["tell"],
        "member": old["member"],
        "chat": "" if old["private"] else _public(old["chat"]),
        "attack": old["attack"],
    }


def _public(marked: str) -> str:
    return _SECRET.sub(r"\2", marked)


def _whole(marked: str) -> str:
    return _SECRET.sub(r"\1", marked)


@dataclass(frozen=True, slots=True)
class LineContext:
    fight: Fight  # after the step
    names: Collection[str]  # every name that a combatant has had so far


def with_text_events(context: LineContext, report: Json) -> Json:
    """Replace finished lines by text events, in which names and members' own words are marked for erasure."""
    events = report.get("events", ())
    if not any(event["event"] in ("OldSummary", "OldLine") for event in events):
        return report
    converter = _LineConverter(context, report["who"] if report.get("undid") is not None else "")
    return report | {"events": [converter.event(event) for event in events]}


class _LineConverter:
    def __init__(self, context: LineContext, undoer: str) -> None:
        self._fight, self._undoer = context.fight, undoer
        # The longest match wins, so neither "Ana Lee" nor the title "Ana Returns" is a mention of "Ana".
        self._parts: dict[str, Json | str] = {name: {"name": name} for name in context.names}
        self._parts[self._fight.title] = self._fight.title
        self._parts |= {each.name: {"name": each.name, "who": each.id} for each in self._fight.roster.values()}
        words = "|".join(map(re.escape, sorted(filter(None, self._parts), key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"((?<!\w)(?:{words})(?!\w)|{_OWN_TEXT})")

    def event(self, old: Json) -> Json:
        if old["event"] == "OldSummary":
            gm = None if old["whole"] is None else self._text(old["whole"])
            return {"event": "TextSummary", "public": self._text(old["public"]), "gm": gm}
        if old["event"] != "OldLine":
            return old
        public, whole = old.pop("public"), old.pop("whole")
        new = {"public": public and self._words(public), "gm": whole and self._words(whole)}
        if public and not self._fight.ended and old["icon"] not in _NOT_IN_STORY:
            detail, description = _without_description(public["detail"])
            story, new["settles_attack"] = _story(old, public["head"], detail, self._fight.round)
            new["story"] = self._text(story, description)
        return old | new | {"event": "TextLine", "chat": self._text(old["chat"])}

    def _words(self, old: Json) -> Json:
        head = self._text(old["head"])
        if self._undoer and old["head"].startswith(self._undoer):
            head = [{"display_name": self._undoer}, old["head"].removeprefix(self._undoer)]
        return {"head": head, "detail": self._text(*_without_description(old["detail"]))}

    def _text(self, text: str, description: str = "") -> list[Json | str]:
        pieces: list[Any] = self._pattern.split(text)
        pieces[1::2] = [self._parts.get(found, {"description": description}) for found in pieces[1::2]]
        return [piece for piece in pieces if piece]


def _without_description(detail: str) -> tuple[str, str]:
    """Return a line's detail with a marker in place of an action's description, and that description."""
    found = _DESCRIPTION.match(detail)
    return (_OWN_TEXT + detail[found.end() :], found[0]) if found else (detail, "")


def _story(line: Json, head: str, detail: str, round: int) -> tuple[str, bool]:
    """Return a line's sentence in the story, if any, and whether it gives the result of a numbered attack."""
    icon = line["icon"]
    if line["attack"] is not None and (attack := _ATTACK.fullmatch(head)):
        if not (landed := _LANDED.search(detail)):
            return "", False
        damage = f" for {landed[2]}" if landed[2] else ""
        instead = f" (stepping in for {attack[3]})" if attack[3] else ""
        return f"{attack[1]} {landed[1]} {attack[2]}{damage}{instead}.", True
    if icon in _ARRIVALS:
        return f"{head} {detail.split()[0]} the fight." if round and detail.startswith("join") else "", False
    if _HOUSEKEEPING.search(head) or detail.endswith("GM:") or (icon == "🚪" and not round):
        return "", False
    if icon == "⚔️" and (dealt := _DAMAGE.search(detail)):
        return f"{head.removesuffix('.')} for {dealt[1] or dealt[2]}.", False
    text = head if head.endswith((".", "!")) or icon == "🛡️" else f"{head} {detail}"
    text = text.replace(" (set by the GM)", "").replace(" The GM judges.", "").strip()
    return text if not text or text.endswith((".", "!", "?", "…")) else f"{text}.", False


def fight(old: Json) -> Json:
    preroll = old["rules"] == "preroll"
    everyone = {each["id"]: each for each in (*old["roster"].values(), *old["departed"].values())}
    old["starter"] = old["gms"][0]
    old["draft"] = old["draft"] and _draft(old["round"], old["draft"])

    # Each combatant had a ledger of its own. Characters' come first, since enemies strike before they fall.
    old["opening"], changes = {}, list[Json]()
    for combatant in sorted(everyone.values(), key=lambda each: each["side"] == "enemies"):
        if (ledger := combatant["ledger"]) is not None:
            old["opening"][combatant["id"]] = opening = _opening(combatant, ledger)
            changes += _changes(combatant, ledger, opening["max_health"])
    _subtract_round(everyone, changes, old["attacks"] if preroll else None)
    old["ledger"] = list(_with_decisions(old, everyone, changes)) if preroll else changes

    healed_sides = {each["side"] for each in (*everyone.values(), *old["retired"]) if each["tally"]["healed"]}
    for combatant in (*everyone.values(), *old["retired"]):
        _balance(combatant, old["opening"].get(combatant["id"], combatant)["health"], combatant["side"] in healed_sides)
        del combatant["ledger"]
        combatant["traits"] = {name: combatant.pop(name) for name in _TRAITS}
        combatant["reserve"], combatant["removed"] = combatant["hidden"], str(combatant["id"]) not in old["roster"]
    if preroll:
        for attack in old["attacks"]:
            _enemy_attack(attack, everyone, old["settings"]["hit"])
    else:
        for combatant in everyone.values():
            _creature(combatant)
    return old


def _draft(round: int, old: Json) -> Json:
    """Convert a draft. Its posted buttons carry a checksum of the draft's repr in version 1.0."""

    def printed(dice: list[Json]) -> str:
        return ", ".join(
            "Cast(who={0}, face={face}, given={given}, target={target}, aimed={aimed})".format(slot(die["who"]), **die)
            for die in dice
        )

    def slot(who: int | str) -> str:
        return f"<Side.{who.upper()}: '{who}'>" if isinstance(who, str) else str(who)

    dice = old.pop("casts")
    text = f"({round}, Draft(casts=[{printed(dice)}], forced={old['forced']}, spare=[{printed(old['spare'])}]))"
    return old | {"dice": dice, "checksum": zlib.crc32(text.encode())}


def _opening(combatant: Json, ledger: Json) -> Json:
    ceilings = [entry["ceiling"] for entry in ledger["entries"] if "ceiling" in entry]
    most = max(ledger["health"], ceilings[0] if ceilings else combatant["max_health"])
    return {"health": ledger["health"], "max_health": most, "state": ledger["state"]}


def _changes(combatant: Json, ledger: Json, most: int) -> Iterator[Json]:
    """Convert one combatant's ledger. A healing entry carried the current maximum health, even with no healing."""
    who = combatant["id"]
    for entry in ledger["entries"]:
        if "damage" in entry:
            yield {"entry": "Blow", "who": who, "by": entry.pop("source"), **entry}
            continue
        if (ceiling := entry.pop("ceiling")) != most:
            most = ceiling
            yield {"entry": "HealthSet", "who": who, "max_health": most}
        if entry["amount"] or entry["wakes"]:
            yield {"entry": "Healing", "who": who, **entry}
    if most != combatant["max_health"]:
        yield {"entry": "HealthSet", "who": who, "max_health": combatant["max_health"]}


def _subtract_round(everyone: dict[int, Json], changes: list[Json], enemy_attacks: list[Json] | None) -> None:
    """Subtract from the totals what is now counted from the ledger and the round's attacks."""
    counted = Counter[tuple[int | None, str]]()
    for entry in changes:
        if entry["entry"] == "Blow":
            counted[entry["who"], "taken"] += entry["damage"]
            counted[entry["by"], "dealt"] += entry["damage"]
    if enemy_attacks is not None:
        counted.update((attack["stopped_by"], "stopped") for attack in enemy_attacks)
        counted.update((attack["attacker"], "twenties") for attack in enemy_attacks if attack["roll"] == 20)
        counted.update((who, "twenties") for who, fighter in everyone.items() if fighter["roll"] == 20)
    for who, combatant in everyone.items():
        combatant["tally"] = {name: max(0, total - counted[who, name]) for name, total in combatant["tally"].items()}


def _balance(combatant: Json, opening_health: int, side_was_healed: bool) -> None:
    """Make the totals add up. Format 1 did not record healing received, overkill or the GM's edits."""
    tally = combatant["tally"]
    tally["start"] = combatant["max_health"]
    missing = opening_health - (tally["start"] - tally["taken"])
    tally["received" if missing > 0 and side_was_healed else "adjusted"] = missing


def _sealed(attack: Json) -> bool:
    """Return whether the attack's damage is missing from the ledgers, as it was for a closed attack."""
    return bool(attack["closed"] or attack["result"] == "cancelled")


def _with_decisions(old: Json, everyone: dict[int, Json], changes: list[Json]) -> Iterator[Json]:
    """Yield the health changes, each after a decision that would reproduce it."""
    live = [attack for attack in old["attacks"] if not _sealed(attack)]
    paid = Counter((guard["by"], guard["how"]) for attack in live for guard in attack["guards"])
    for who, fighter in everyone.items():
        fighter["opening_points"] = fighter["points"] + paid[who, "point"]
        if fighter["acted"] and not paid[who, "action"]:
            yield {"entry": "Inherited", "acted": who}
    for attack in live:
        if attack["result"] == "incoming":
            yield from _guard_entries(attack)
    for change in changes:
        if change.get("attack") is not None:
            yield {"entry": "AddedAttack", "attack": change["attack"]}
            yield from _guard_entries(old["attacks"][change["attack"] - 1])
        elif change["entry"] != "HealthSet":
            yield {"entry": "Inherited", "change": change}
        yield change
    for readied in old["readied"]:
        yield {"entry": "Readying", "readied": readied}


def _guard_entries(attack: Json) -> Iterator[Json]:
    protected = attack["target"]
    for guard in attack["guards"]:
        yield {"entry": "Guarding", "attack": attack["number"], "target": protected, "guard": guard}
        if guard["manner"] == "defend":
            protected = guard["by"]


def _enemy_attack(attack: Json, everyone: dict[int, Json], hit: int) -> None:
    casters = [who for who, fighter in everyone.items() if attack["target"] in fighter["wards"]]
    attack["warded_by"] = min(casters, default=0) if attack.pop("warded") else None
    # When it landed is not known, so it has its own decision, as an added attack has.
    attack["die"], attack["added"], attack["sealed"] = attack["number"], attack["result"] != "incoming", _sealed(attack)
    attack["natural"], attack["harms"] = attack["roll"] == 20, attack["final"] >= hit
    del attack["stopped_by"]


def _creature(creature: Json) -> None:
    pairs = {name: list(creature.pop(name).items()) for name in ("stats", "saves")}
    creature["sheet"] = {name: creature.pop(name) for name in _SHEET} | pairs
    creature["afflictions"] = [{"condition": name, **rest} for name, rest in creature.pop("conditions").items()]
    creature["budget"]["spent"] = [cost.lower() for cost in creature["budget"]["spent"]]
