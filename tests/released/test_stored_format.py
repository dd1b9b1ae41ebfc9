"""Every tag, field name and enum value that the database holds.

Refresh the list with: python -m tests.released.test_stored_format
"""

from pathlib import Path
from typing import get_origin

from msgspec import inspect

from bot.rosters import Roster
from bot.rules.catalog import RULE_SETS
from bot.rules.core.plans import Plan
from bot.rules.core.rulebook import Rulebook
from bot.rules.core.scene import CueSubject
from bot.rules.core.state import Combatant
from bot.service.privacy.scrub import NAME_FIELDS
from bot.storage import codec
from bot.storage.header import Header

FROZEN = Path(__file__).with_name("stored_format.txt")
FIGHTS = [rules.fight_type for rules in RULE_SETS.values()]
SAVED = [codec.ServerSettings, codec.SavedParty, codec.SavedCharacter, codec.FollowState, Rulebook, Plan, Roster]
ADVICE = """The stored format has changed. After a rename, keep the stored name, or existing databases will not open:
  a class:       class NewName(Event, tag="OldName")
  a field:       new_name: int = msgspec.field(name="old_name")
  an enum value: NEW_NAME = "old_value"
After an addition (a new field needs a default), or a change that storage converts, refresh the list:
  python -m tests.released.test_stored_format"""


def reachable(roots, skipped=lambda struct, field: False):
    """Return the structs and enums that values of these types can contain."""
    found, pending = {}, list(inspect.multi_type_info(roots))
    while pending:
        node = pending.pop()
        if isinstance(node, inspect.StructType | inspect.DataclassType | inspect.NamedTupleType | inspect.EnumType):
            if id(node) not in found:
                found[id(node)] = node
                pending += [field.type for field in getattr(node, "fields", ()) if not skipped(node, field.name)]
        else:
            pending += [
                getattr(node, name) for name in ("type", "item_type", "key_type", "value_type") if hasattr(node, name)
            ]
            pending += [*getattr(node, "types", ()), *getattr(node, "item_types", ())]
    return found.values()


def describe(node):
    """Return one line, without any Python name, so that a rename which keeps the stored name does not change it."""
    if isinstance(node, inspect.EnumType):
        return "enum: " + " ".join(sorted(str(member.value) for member in node.cls))
    names = [field.encode_name for field in node.fields]
    if isinstance(node, inspect.NamedTupleType) or getattr(node, "array_like", False):
        return "array: " + " ".join(names)
    label = f"{node.tag_field} {node.tag}:" if getattr(node, "tag", None) else "object:"
    return " ".join([label, *sorted(names)])


def stored_format():
    return sorted(set(map(describe, reachable([*FIGHTS, Header, codec.STORED_REPORT, *SAVED]))))


def test_no_stored_name_has_changed():
    frozen, found = set(FROZEN.read_text(encoding="utf-8").splitlines()), set(stored_format())
    changes = [f"{'-' if line in frozen else '+'} {line}" for line in sorted(frozen ^ found)]
    assert not changes, "\n".join([*changes, ADVICE])


def test_a_state_names_combatants_only_in_its_header():
    """The eraser does not look for names in a state's body or opening."""

    def in_header(struct, field):
        if issubclass(get_origin(struct.cls) or struct.cls, Combatant):
            return field == "last_seen"
        return struct.cls in FIGHTS and field in ("book", *Header.__struct_fields__)

    kinds = {node.cls for node in reachable(FIGHTS, in_header)}
    assert Combatant in kinds and not kinds & {*NAME_FIELDS, CueSubject}


if __name__ == "__main__":
    FROZEN.write_text("\n".join([*stored_format(), ""]), encoding="utf-8")
