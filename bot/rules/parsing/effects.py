"""Parses and formats effects, as written in a rulebook, on a sheet or in a command."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from bot.rules.core import limits
from bot.rules.core.effects import EVERY_ROLL, Bonus, Effect
from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import ATTACK, DEFENCE, HEAL
from bot.rules.parsing.damage_types import damage_types
from bot.rules.parsing.names import checked_text, clean, fold, nearest
from bot.rules.parsing.numbers import whole_number
from bot.rules.parsing.stats import read_damage, stat_key
from bot.rules.parsing.syntax import (
    POINTS,
    ROUNDS,
    count,
    normalise,
    pattern,
    split_unquoted,
    suggest_keyword,
    unquoted,
)

_SIGNED = r"[-+] ?[0-9]+"
_EACH_ROUND = r"(?: (?:a|per|each|every)\s|\s?/ ?)(?:round|turn)"
_LASTS = pattern(rf"(?:lasts? )?(?:for )?{ROUNDS}")
_NEXT_ROLL = pattern(r"(?:(?:until|for|on) )?(?:(?:the|their|your) )?next\sroll(?: only)?")
_PERMANENT = pattern(r"until\s(?:it\sis\s)?removed|permanent")
_DAMAGE_EACH_ROUND = pattern(rf"(?:takes?|loses?) ?(?![-+])(.+?){POINTS}{_EACH_ROUND}")
_HEAL_EACH_ROUND = pattern(rf"(?:heals?|regains?) ?(?![-+])(.+?){POINTS}{_EACH_ROUND}")
_CHANGE = pattern(rf"(deal|take)s? ?({_SIGNED}){POINTS}")
_MORE = pattern(rf"(deal|take)s? ?([0-9]+){POINTS} (more|extra|less){POINTS}")
_UNSIGNED = pattern(rf"(deal|take)s? ?([0-9]+){POINTS}")
_ABSORBS = pattern(rf"absorbs? ?([0-9]+){POINTS}")
_ATTACKS = pattern(rf"attacks ?({_SIGNED})")
_TRAIT = pattern(r"(weak|vulnerable|resist|immune)(?:s|ant|ance)? (?:to |against )?([^:]+)")
_NO_ACTION = pattern(r"no\sactions?")
_BAR = pattern(r"no ([^:]+)")
_BONUS = pattern(r"([-+]? ?[0-9]+) ?(?:on|to) ([^:]+)")
_AMOUNT_FIRST = pattern(rf"(?P<amount>{_SIGNED}) ?(?P<stat>[^\W\d][^:]*)")
_STAT_FIRST = pattern(rf"(?P<stat>[^\W\d][^:]*?) ?(?P<amount>{_SIGNED})")
_STAT = pattern(r"(?:(?:the|their|your) )?(?:(next) |all |every |any )?(.+?)(?: rolls?)?")
_OPENS_PART = r"[-+0-9]|(?:deals?|takes?|heals?|regains?|loses?|absorbs?|attacks) ?(?:[-+0-9]|d[0-9])|untouchable"
_BREAK = pattern(
    rf"[,;]| (?:and|&) (?={_OPENS_PART}|(?:weak|vulnerable|resists?|immune|no|lasts|next|health|die|damage) )"
    rf"| (?=for {ROUNDS})| or (?=(?:the )?next\sroll)"
)
_MISSING_COMMA = pattern(
    r"(?:[-+0-9 ]+(?:on|to)|no|weak|vulnerable|resist\w*|immune) [^\"]*?[^\"\s](?<! the)(?<! their)(?<! your)(?<! to) "
    r"\(?((?:[-+] ?[0-9]+ |[0-9]+ ?(?:round|turn)|(?:deal|take|heal|absorb)s? [-+0-9]|next\sroll)[^\"]*?)\)?"
)
_AND, _OR = pattern(r" (?:and|or|&) "), pattern(r" or ")
_LEADING_AND = pattern(r"^and ")
_TRAITS = {"weak": "weak", "vulnerable": "weak", "resist": "resist", "immune": "immune"}
_KEYWORDS = (
    *("on", "deals", "takes", "take", "heal", "absorbs", "untouchable", "weak", "resists", "immune", "attacks"),
    *("no", "action", "rounds", "next", "shield", "stunned", "invulnerable"),
)
_LISTS = ("bonuses", "weak", "resist", "immune", "bars")
_MAX_PART_LENGTH = 200
_MAX_PARTS = 20


def read_effect(name: str, parts: str, names: Collection[str] = ()) -> Effect:
    """Parse an effect. With no parts it is only a label. `names` are table and stat keys, never split at "and"."""
    name = checked_text(name, "effect_name", limits.LABEL)
    fields: dict[str, Any] = {}
    size = 0
    for part in split_parts(parts):
        for field, value in read_part(part, names):
            if (size := size + 1) > _MAX_PARTS:
                raise Refusal("too_many_parts", most=_MAX_PARTS)
            if field in _LISTS:
                fields[field] = (*fields.get(field, ()), value)
            elif field in fields and not isinstance(value, bool):
                raise Refusal("part_twice", typed=part)
            else:
                fields[field] = value
    return Effect(name=name, **fields)


def read_named(typed: str, known: Sequence[Effect], names: Collection[str] = ()) -> Effect:
    """Return a known effect by name, or parse a new one such as "Poisoned: take 1 a round"."""
    for effect in known:
        if fold(effect.name) == fold(clean(typed)):
            return effect
    name, colon, parts = typed.rpartition(":")
    if colon:
        return read_effect(name, parts, names)
    name = checked_text(typed, "effect_name", _MAX_PART_LENGTH)
    if meant := nearest(name, [effect.name for effect in known], most=1):
        raise Refusal("effect_misspelt", typed=name, meant=meant[0])
    raise Refusal("effect_needs_parts", typed=name)


def format_effect(effect: Effect) -> str:
    """Format an effect's parts so that `read_effect` can parse them."""
    parts: list[tuple[object, ...]] = [
        (f"{bonus.amount:+}", "on", _quote_if_needed(bonus.named or bonus.stat) if bonus.stat else "rolls")
        for bonus in effect.bonuses
    ]
    possible = (
        (effect.deals, ("deals", f"{effect.deals:+}")),
        (effect.takes, ("takes", f"{effect.takes:+}")),
        (effect.harm, ("take", _without_leading_sign(effect.harm), "a", "round")),
        (effect.mend, ("heal", _without_leading_sign(effect.mend), "a", "round")),
        (effect.absorbs, ("absorbs", effect.absorbs)),
        (effect.untouchable, ("untouchable",)),
        *((True, ("weak", "to", _quote_if_needed(kind))) for kind in effect.weak),
        *((True, ("resists", _quote_if_needed(kind))) for kind in effect.resist),
        *((True, ("immune", "to", _quote_if_needed(kind))) for kind in effect.immune),
        (effect.attacks, ("attacks", f"{effect.attacks:+}")),
        *((True, ("no", _quote_if_needed(action))) for action in effect.bars),
        (effect.no_action, ("no", "action")),
        (effect.rounds, (effect.rounds, "round" if effect.rounds == 1 else "rounds")),
        (effect.next_roll, ("next", "roll")),
    )
    parts += [words for present, words in possible if present]
    return ", ".join(" ".join(map(str, words)) for words in parts)


def _quote_if_needed(name: str) -> str:
    """Quote a name, unless it is a single word that cannot be mistaken for a keyword."""
    return name if name.isalpha() and fold(name) not in _NOT_NAMES else f'"{name}"'


_NOT_NAMES = ("roll", "rolls", "all", "everything", "attacks", "damage", "dmg", "action", "actions", "and", "or", "to")


def _without_leading_sign(notation: str | None) -> str | None:
    return f"0{notation}" if notation and notation.startswith("-") else notation


def split_parts(typed: str) -> list[str]:
    found = split_unquoted(normalise(typed).rstrip(". "), _BREAK)
    return [_LEADING_AND.sub("", part) for part in found]


def read_part(part: str, names: Collection[str] = ()) -> Iterator[tuple[str, object]]:
    """Parse one part of an effect, and yield (field, value) pairs."""
    if len(part) > _MAX_PART_LENGTH or part.count('"') % 2:
        raise Refusal("not_a_part", typed=part, meant="")
    if found := _MISSING_COMMA.fullmatch(part):  # otherwise the second part would be read as the end of a name
        raise Refusal("parts_need_comma", typed=part, second=found[1])
    if found := _LASTS.fullmatch(part):
        yield "rounds", count("rounds", found[1], limits.ROUNDS)
    elif _NEXT_ROLL.fullmatch(part):
        yield "next_roll", True
    elif found := _DAMAGE_EACH_ROUND.fullmatch(part):
        yield "harm", _each_round(found[1], part, "take")
    elif found := _HEAL_EACH_ROUND.fullmatch(part):
        yield "mend", _each_round(found[1], part, "heal")
    elif found := _CHANGE.fullmatch(part):
        yield f"{found[1].casefold()}s", _modifier(found[2])
    elif found := _MORE.fullmatch(part):
        yield f"{found[1].casefold()}s", _modifier(found[2]) * (-1 if fold(found[3]) == "less" else 1)
    elif found := _UNSIGNED.fullmatch(part):
        if fold(found[1]) == "take":
            raise Refusal("takes_unsigned", typed=part, amount=_modifier(found[2]))
        raise Refusal("means_deals", typed=part, amount=f"{_modifier(found[2]):+}")
    elif found := _ABSORBS.fullmatch(part):
        yield "absorbs", whole_number("shield", found[1], 1, limits.HEALTH)
    elif found := _ATTACKS.fullmatch(part):
        yield "attacks", whole_number("attacks", found[1], -limits.ATTACKS, limits.ATTACKS)
    elif fold(part) == "untouchable":
        yield "untouchable", True
    elif _NO_ACTION.fullmatch(part):
        yield "no_action", True
    elif (found := _TRAIT.fullmatch(part)) and fold(found[2]) != "to":
        yield from ((_TRAITS[fold(found[1])], kind) for kind in damage_types(found[2].replace('"', "")))
    elif found := _BAR.fullmatch(part):
        for action in _split_names(found[1], _OR, names):
            yield "bars", checked_text(action.replace('"', ""), "table_name", limits.LABEL)
    elif found := _BONUS.fullmatch(part):
        for stat in _split_names(found[2], _AND, names):
            yield from _bonus(part, _modifier(found[1]), stat, names)
    elif not _PERMANENT.fullmatch(part):
        yield from _short_bonus(part, names)


def _modifier(typed: str) -> int:
    return whole_number("a_modifier", typed, -limits.BONUS, limits.BONUS)


def _each_round(amount: str, part: str, verb: str) -> str:
    try:
        return read_damage(amount)
    except Refusal as refusal:
        raise Refusal("not_a_part", typed=part, meant=verb) if refusal.template == "not_dice" else refusal from None


def _split_names(typed: str, separator: re.Pattern[str], names: Collection[str]) -> list[str]:
    return [typed] if stat_key(typed) in names else split_unquoted(typed, separator) or [typed]


def _bonus(part: str, amount: int, typed: str, names: Collection[str]) -> Iterator[tuple[str, object]]:
    named = unquoted(typed)
    if named == typed and stat_key(named) not in names and (found := _STAT.fullmatch(named)):
        if found[1]:
            yield "next_roll", True
        named = found[2]
        if fold(named) in ("roll", "rolls", "all", "everything"):
            yield "bonuses", Bonus(EVERY_ROLL, amount)
            return
        if fold(named) in ("damage", "dmg"):
            raise Refusal("means_deals", typed=part, amount=f"{amount:+}")
        named = ATTACK if fold(named) == "attacks" else named
    named = checked_text(named.replace('"', ""), "stat_name", limits.LABEL).lower()
    key = stat_key(named)
    yield "bonuses", Bonus(key, amount, DEFENCE if key == DEFENCE else named)


def _short_bonus(part: str, names: Collection[str]) -> Iterator[tuple[str, object]]:
    """Parse a short bonus such as "+2 heal" or "heal +2". Refuse an unknown stat, which may be a typo."""
    if found := _AMOUNT_FIRST.fullmatch(part) or _STAT_FIRST.fullmatch(part):
        key, amount = stat_key(found["stat"]), _modifier(found["amount"])
        if key == "attacks" or (key == ATTACK and found.re is _STAT_FIRST):
            raise Refusal("attack_or_attacks", typed=part, amount=f"{amount:+}")
        if key in (ATTACK, HEAL, DEFENCE, "rolls", "damage", "dmg") or key in names:
            yield from _bonus(part, amount, found["stat"], names)
            return
    meant = suggest_keyword(part, _KEYWORDS) or ("on" if re.search(_SIGNED, part) else "")
    raise Refusal("not_a_part", typed=part, meant=meant)
