"""What a member did with a button, a menu or a form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Press:
    details: list[str]  # the address, after its verb and encounter
    values: list[str]  # what was picked from a menu
    fields: dict[str, str]  # what was filled into a form; a menu's picks with spaces between them

    @property
    def text(self) -> str | None:
        """Of a form with one field."""
        return next(iter(self.fields.values()), None)

    def number(self, index: int) -> int | None:
        return int(self.details[index]) if index < len(self.details) else None


def filled(part: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """A form's fields, however they are nested."""
    for inner in [part["component"]] if "component" in part else part.get("components", []):
        if "value" in inner or "values" in inner:
            yield inner["custom_id"], inner.get("value") or " ".join(inner.get("values", ()))
        yield from filled(inner)
