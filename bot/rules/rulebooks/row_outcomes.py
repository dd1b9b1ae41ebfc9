"""Parses the outcomes after a row's colon."""

import re

from bot.rules.core import limits
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.rulebook import ON_ROLLER, Amount, AmountBase, RowOutcome, Verb
from bot.rules.parsing.damage_types import USUAL_TYPES
from bot.rules.parsing.dice import parse
from bot.rules.parsing.effects import read_effect
from bot.rules.parsing.names import fold, nearest
from bot.rules.parsing.stats import limit_sheet_dice, read_damage
from bot.rules.parsing.syntax import POINTS, count, pattern, split_unquoted, suggest_keyword
from bot.rules.rulebooks.lines import require_plain_numbers
from bot.rules.rulebooks.sections import NameIndex

_NOTE = re.compile(r'(?:[-(] ?)?"([^"]*)"(?: ?\))?')
_SEPARATOR = pattern(r"[,;]|(?<![^ ,;])(?:and|&)(?![^ ])")
_NOTHING = pattern(r"nothing(?: happens)?|miss(?:es|ed)?|none|no\seffect|(?:(?:deal|take)s? )?no\sdamage")
_DEFEAT = pattern(r"defeats?(?: (?:the )?(?:target|enemy|opponent))?")
_WITH_AMOUNT = pattern(r"(deal|heal|take|lose|regain)s?(?: for)?(?: |(?=[0-9])|$)(.*)")
_CRITICAL = pattern(r"critical (.+)")
_TO_TARGET = pattern(r" to (?:the |your |an? )?(?:target|enemy|opponent|attacker|ally)$")
_WITH_EFFECT = pattern(r"(inflict|grant|gain)s?(?: (.+))?")
_BASE = r"(?:(?:the|your|their) )?(?P<base>damage|dmg|roll|total)"
_SUM = r"(?:[-+0-9 %dkhl])+?"
_BASED = pattern(
    rf"(?:(?P<first>{_SUM}) ?\+ ?)?(?:(?P<word>double|triple) |(?P<before>[0-9]+) ?[x×] ?)?{_BASE}"
    rf"(?: ?(?:[x×]|times) ?(?P<after>[0-9]+))?(?: ?(?P<last>[-+]{_SUM}))?{POINTS}"
)
_PLAIN = pattern(rf"(.+?){POINTS}")
_BARE = pattern(rf"[-+]?([0-9d][-+0-9d ]*?){POINTS}")
_AFTER_REMARK = pattern(
    rf"(?P<remark>[^0-9]+?)(?: ?[-:])?(?: for)? (?:(?P<verb>deal|take|heal|regain)s? )?"
    rf"(?P<amount>[0-9]*d[0-9]+|[0-9]+){POINTS}"
)
_WITH_SUBJECT = pattern(
    r"(?:(?:the|your|an?) )?(?:you|they|target|enemy|opponent|foe|attacker|defender|player|character|roller) "
    rf"(?:take|lose|suffer|deal)s? ([0-9]*d[0-9]+|[0-9]+){POINTS}"
)
_ANOTHER_OUTCOME = pattern(r"(?:\+ |then |plus )?((?:deal|heal|take|regain|inflict|grant|gain|defeat)s?\b.*)")
_DURATION = pattern(r".*\b(?:round|turn)s?\b.*")
_RECIPIENT = pattern(r"(?:to|on|from) .+")
_FOR_HEALTH = {Verb.INFLICT: Verb.DEAL, Verb.GRANT: Verb.HEAL, Verb.GAIN: Verb.REGAIN}
_WORDS = (*Verb, "nothing", "miss", "hit", "damage", "crit")
_MAX_TIMES = 100
_MAX_PART_LENGTH = 120


def read_outcomes(typed: str, effects: NameIndex) -> tuple[tuple[RowOutcome, ...], str]:
    """Return a row's outcomes and its quoted note."""
    if typed.count('"') % 2:
        raise Refusal("open_quote")
    note = " ".join(filter(None, (found[1].strip() for found in _NOTE.finditer(typed))))
    if len(note) > limits.NOTE:
        raise Refusal("too_long", what="row_text", longest=limits.NOTE, typed=note, length=len(note))
    require_plain_numbers(typed)
    parts = [part for piece in split_unquoted(_NOTE.sub(",", typed), _SEPARATOR) if (part := piece.rstrip(".! "))]
    if not parts and not note:
        raise Refusal("row_is_empty")
    outcomes: list[RowOutcome] = []
    while parts and len(outcomes) <= limits.OUTCOMES:
        outcomes += _read_next(parts, effects, outcomes[-1] if outcomes else None)
    if len(outcomes) > limits.OUTCOMES:
        raise Refusal("too_many_outcomes", most=limits.OUTCOMES)
    return tuple(outcomes), note


def _read_next(parts: list[str], effects: NameIndex, last: RowOutcome | None) -> list[RowOutcome]:
    """Parse the next outcome, and remove its parts from the front of the list."""
    part = parts[0]
    if len(part) > _MAX_PART_LENGTH:
        raise Refusal("not_an_outcome", typed=part, meant="")
    if (found := _WITH_EFFECT.fullmatch(part)) and found[2]:
        verb, parts[0] = Verb(found[1].lower()), found[2]
        if (effect := effects.take(parts)) is None:
            _require_effect_name(part, verb, found[2], effects)
            effect = effects.index_of(parts.pop(0))
        return [RowOutcome(verb, effect=effect)]
    if _NOTHING.fullmatch(part):
        del parts[0]
        return []
    if _DEFEAT.fullmatch(part):
        del parts[0]
        return [RowOutcome(Verb.DEFEAT)]
    if last and last.effect is not None and (effect := effects.take(parts)) is not None:
        return [RowOutcome(last.verb, effect=effect)]
    if found := _WITH_AMOUNT.fullmatch(parts.pop(0)):
        verb = Verb.TAKE if fold(found[1]) == "lose" else Verb(found[1].lower())
        amount = found[2] if verb in ON_ROLLER else _TO_TARGET.sub("", found[2])
        critical = _CRITICAL.fullmatch(amount) if verb is Verb.DEAL else None
        try:
            return [RowOutcome(verb, _read_amount(critical[1] if critical else amount), critical=bool(critical))]
        except Refusal as refusal:
            if refusal.template != "not_dice":
                raise
            raise _bad_amount(part, verb, found[2], effects) from None
    raise _unknown_outcome(part, effects)


def _splits(typed: str) -> list[tuple[str, str]]:
    """Return each way to cut the text between two words, with the longest first part first."""
    gaps = reversed([*re.finditer(r"[.!]? ", typed)])
    return [(typed[: gap.start()], typed[gap.end() :]) for gap in gaps]


def _require_effect_name(part: str, verb: Verb, typed: str, effects: NameIndex) -> None:
    """Refuse with a specific error if the text after the verb is more than an undefined effect's name."""
    if _BARE.fullmatch(typed):
        raise Refusal("not_an_outcome", typed=part, meant=_FOR_HEALTH[verb])
    for name, rest in _splits(typed):
        if effects.find(name) is not None and (refusal := _extra_words(part, f"{verb} {name}", rest)):
            raise refusal
    if re.search("[0-9]", typed) and allowed(read_effect, "?", typed):
        raise Refusal("effect_needs_name", verb=verb, parts=typed)


def _bad_amount(part: str, verb: Verb, typed: str, effects: NameIndex) -> Refusal:
    """Say why the text after "deal", "heal", "take" or "regain" cannot be read."""
    if not typed:
        return Refusal("amount_is_missing", typed=part, verb=verb)
    if effects.find(typed) is not None:
        return Refusal("effect_as_amount", typed=part, name=typed)
    amount, rest = next((split for split in _splits(typed) if allowed(_read_amount, split[0])), ("", typed))
    if verb in (Verb.DEAL, Verb.TAKE) and (kind := rest.partition(" ")[0]).lower() in USUAL_TYPES:
        return Refusal("row_has_damage_type", typed=part, kind=kind, outcome=f"{verb} {amount or 'damage'}")
    if amount and (refusal := _extra_words(part, f"{verb} {amount}", rest)):
        return refusal
    if amount and not re.match(r"[+*/×]|x ?[0-9]|or ", rest):
        return Refusal("words_after_amount", outcome=f"{verb} {amount}", rest=rest)
    return Refusal("not_an_amount", typed=typed, verb=verb)


def _extra_words(part: str, outcome: str, rest: str) -> Refusal | None:
    """Explain the words after a whole outcome, if it is clear what they are meant to do."""
    if found := _ANOTHER_OUTCOME.fullmatch(rest):
        return Refusal("outcomes_need_comma", first=outcome, second=found[1])
    if _DURATION.fullmatch(rest):
        return Refusal("row_has_duration", typed=part, outcome=outcome)
    return Refusal("row_has_recipient", typed=part) if _RECIPIENT.fullmatch(rest) else None


def _unknown_outcome(part: str, effects: NameIndex) -> Refusal:
    if (found := _BARE.fullmatch(part)) and re.search("[0-9]", found[1]):
        return Refusal("outcome_needs_verb", typed=part, amount=found[1])
    if effects.find(part) is not None:
        return Refusal("effect_needs_verb", name=part)
    if found := _WITH_SUBJECT.fullmatch(part):
        return Refusal("row_has_subject", typed=part, amount=found[1])
    if (found := _AFTER_REMARK.fullmatch(part)) and not nearest(found["remark"], list(Verb), most=1, cutoff=0.7):
        remark, amount = found.group("remark", "amount")
        if found["verb"]:
            return Refusal("remark_needs_quotes", verb=found["verb"].lower(), typed=part, remark=remark, amount=amount)
        if part.lower().endswith(("damage", "dmg")):
            return Refusal("remark_and_damage", typed=part, remark=remark, amount=amount)
    return Refusal("not_an_outcome", typed=part, meant=suggest_keyword(part, _WORDS))


def _read_amount(typed: str) -> Amount:
    if not (found := _BASED.fullmatch(typed)):
        plain = _PLAIN.fullmatch(typed)
        return Amount(read_damage(plain[1] if plain else typed))
    factors = [factor for factor in found.group("word", "before", "after") if factor] or ["1"]
    if len(factors) > 1 or (found["first"] and found["last"]):
        raise Refusal("not_dice", typed=typed)
    times = {"double": 2, "triple": 3}.get(factors[0].lower()) or count("multiplier", factors[0], _MAX_TIMES)
    base = AmountBase.DAMAGE if fold(found["base"]) in ("damage", "dmg") else AmountBase.ROLL
    return Amount(_read_addend(found["first"] or found["last"] or "0"), base, times)


def _read_addend(typed: str) -> str:
    if not typed.startswith("-"):
        return read_damage(typed.lstrip("+ "))
    return limit_sheet_dice(parse(typed).notation)
