"""What stands in brackets after a table's name."""

import re
from typing import Any

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.parsing.names import checked, nearest
from bot.rules.parsing.stats import stat_key
from bot.rules.parsing.syntax import COUNT, ROUNDS, count, pattern, pieces
from bot.rules.rulebooks.name_index import Index

_FLAGS = {
    "opposed": pattern(r"opposed(?: rolls?)?"),
    "everyone": pattern(r"every ?one|everybody|all\stargets"),
    "free": pattern(r"free(?: action)?"),
}
_COUNTS = {
    "targets": (pattern(rf"(?:up\sto )?({COUNT}) ?targets?"), limits.TARGETS),
    "uses": (
        pattern(rf"({COUNT}) ?(?:x|times?|uses?)? ?(?:a|per|each|/) ?(?:fight|encounter|battle|combat)"),
        limits.USES,
    ),
    "every": (pattern(rf"(?:once )?every {ROUNDS}"), limits.ROUNDS),
}
_NOUNS = {"targets": "table_targets", "uses": "table_uses", "every": "rounds"}
_ADDS = pattern(r"adds?:? (.+)")
_ONLY = pattern(r"only:? (?:for )?(.+)|(.+) only")
_JOINT = pattern(
    rf"[,;]|\) ?\(| and (?=(?:opposed|everyone|free)(?:$|[,;]| and )"
    rf"|(?:only|adds|every) |(?:{COUNT}) (?:a|per|targets) ?)"
)
_AND, _OR = pattern(r"(?:^| )(?:and|&) "), pattern(r"(?:^| )or |/")
_WORDS = ("opposed", "targets", "everyone", "fight", "uses", "every", "rounds", "cooldown", "only", "free", "adds")
_LONGEST = 1_000


def read_options(typed: str, roles: Index) -> dict[str, Any]:
    """Parse the options in brackets after a table's name into `Table` fields."""
    if not typed:
        return {}
    if not typed.endswith(")") or len(typed) > _LONGEST:
        raise Refusal("not_options", typed=typed)
    fields: dict[str, Any] = {}
    field = ""
    for option in pieces(typed[1:-1], _JOINT):
        field, value = _option(option, roles, after_role=field == "only")
        if field == "only":
            fields[field] = tuple(sorted({*fields.get(field, ()), *value}))
        elif fields.setdefault(field, value) != value or {"targets", "everyone"} <= fields.keys():
            raise Refusal("option_twice", typed=option)
    return fields


def _option(typed: str, roles: Index, *, after_role: bool) -> tuple[str, Any]:
    for field, form in _FLAGS.items():
        if form.fullmatch(typed):
            return field, True
    for field, (form, most) in _COUNTS.items():
        if found := form.fullmatch(typed):
            return field, count(_NOUNS[field], found[1], most)
    if found := _ADDS.fullmatch(typed):
        if re.search(r"\+|^-? ?d?[0-9]+$", found[1]):
            raise Refusal("adds_one_stat", typed=typed)
        return "stat", stat_key(checked(found[1], "stat_name", limits.LABEL))
    if found := _ONLY.fullmatch(typed):
        return "only", _roles(found[1] or found[2], roles)
    words = re.findall(r"[^\W\d]+", typed)[:4]
    known = roles.find(typed) is not None
    meant = "only" if known else next((each for word in words for each in nearest(word, _WORDS, 1, 0.75)), "")
    if after_role and (known or not meant):
        return "only", _roles(typed, roles)
    raise Refusal("not_an_option", typed=typed, meant=meant)


def _roles(typed: str, roles: Index) -> list[int]:
    if (place := roles.find(typed)) is not None:
        return [place]
    places = []
    for choice in pieces(typed, _OR) or [typed]:
        names = pieces(choice, _AND) or [choice]
        while names:
            place = roles.take(names)
            places.append(roles.place(names.pop(0)) if place is None else place)
    return places
