"""What people type after /roll: dice as other chats and games write them, and a few words on what they are for."""

import re
import unicodedata
from dataclasses import replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.parsing.dice import DIE_LETTERS, Dice, Pool, parse
from bot.rules.parsing.names import checked, clean

_COMMAND = re.compile(r"^[/!.]?(?:roll|random|rand|rnd|dice|r)(?=[\s:]|$)[\s:]*|\[\[|\]\]|[`{}]", re.IGNORECASE)
_SPELLED_SIGN = re.compile(r"\s(plus|minus)\s(?=\d)", re.IGNORECASE)
_SIGN = r"[-+−–—]"
_DIE = rf"(?:\d+ ?)?[{DIE_LETTERS}] ?(?:\d+|%)(?: ?(?:kh|kl|k|dl|dh|d)\d*(?![^\W\d]))?"
_SUM = re.compile(rf"(?<![\w%]){_SIGN}? ?(?:{_DIE}|\d+)(?:(?: ?{_SIGN})+ ?(?:{_DIE}|\d+))*(?![\w%])", re.IGNORECASE)
_HAS_DIE = re.compile(rf"(?<!\w){_DIE}(?!\w)", re.IGNORECASE)
_RANGE = re.compile(r"(?:(\d{1,9})(?: ?[-–] ?| to | ))?(\d{1,9})(?=$| [^\W\d]| ?[#:])")
# Words beside the dice must not hide a part of the sum.
_ARITHMETIC = re.compile(rf"^[\d*×/^!<>=]|^x ?\d|(?<!\w){_SIGN} ?\d|\d ?[x×*]$", re.IGNORECASE)
_EDGE = re.compile(r"\b(?:with )?(dis(?:adv(?:antage)?)?|adv(?:antage)?)\b", re.IGNORECASE)
_KEEP = re.compile(
    r"\b(keep|take|drop|discard) (?:the )?(?:(\d{1,3}) )?(highest|high|best|lowest|low|worst)\b(?: (\d{1,3})\b)?",
    re.IGNORECASE,
)
_PLUS = re.compile(r"\d{1,9} ?\+ ?\d{1,9}(?=$| [^\W\d])")
_D20, _DICE_OF_AN_EDGE = 20, 2


def read_roll(typed: str) -> tuple[Dice, str]:
    """The dice, and their label. A bare number is one die of that size, as in a game's chat."""
    if len(typed) > limits.DICE_TEXT:
        raise Refusal("dice_too_long", longest=limits.DICE_TEXT)
    text = _COMMAND.sub("", clean(unicodedata.normalize("NFKC", typed))).strip()
    text = _SPELLED_SIGN.sub(lambda word: "+" if word[1].lower() == "plus" else "-", text)
    if found := next((each for each in _SUM.finditer(text) if _HAS_DIE.search(each[0])), None):
        dice = parse(found[0])
    elif found := _PLUS.match(text):
        dice = parse(f"d{found[0]}")
    elif (found := _RANGE.match(text)) and int(found[1] or 1) <= int(found[2]):
        lowest = int(found[1] or 1)
        dice = parse(f"d{int(found[2]) - lowest + 1}{lowest - 1:+}")
    else:
        raise Refusal("not_dice", typed=typed)
    around = [part.strip(" #:,;()") for part in (text[: found.start()], text[found.end() :])]
    if any(_ARITHMETIC.search(part) or _HAS_DIE.search(part) for part in around):
        raise Refusal("not_one_roll", typed=typed)
    label = " ".join(filter(None, around))
    return _with_edge(dice, label), label and checked(label, "label", limits.TITLE)


def _with_edge(dice: Dice, label: str) -> Dice:
    """Words that say which dice count are obeyed, or a label would belie its own total."""
    edges, pool = {found.lower()[:3] for found in _EDGE.findall(label)}, dice.pools[0]
    if pool.keep is not None:
        return dice
    if keeping := _KEEP.search(label):
        verb, before, end, after = keeping.groups("")
        dropping, low = verb.lower() in ("drop", "discard"), end.lower() in ("low", "lowest", "worst")
        count = int(before or after or 1)
        if not 0 < count < pool.count:
            raise Refusal("not_one_roll", typed=label)
        pool = replace(pool, keep=pool.count - count if dropping else count, lowest=low != dropping)
    elif len(edges) == 1 and pool.count <= _DICE_OF_AN_EDGE and pool.sides == _D20:
        pool = Pool(_DICE_OF_AN_EDGE, _D20, pool.sign, keep=1, lowest="dis" in edges)
    return replace(dice, pools=(pool, *dice.pools[1:]))
