"""Reading a cue's `when` and `then`. Whatever could never fire, or never be done, is refused now."""

import re
from itertools import islice

from bot.rules.core import limits
from bot.rules.core.effects import Effect
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.play import Play
from bot.rules.core.scene import Does, Then, Trigger, When, Whom
from bot.rules.core.state import Fight, Side
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.effects import read_effect
from bot.rules.parsing.lookup import EVERYONE
from bot.rules.parsing.names import checked, clean, fold, nearest
from bot.rules.parsing.numbers import whole_number
from bot.rules.scenes import fates, goals, subjects

_ROUND = re.compile(r"(?:(?:at|on|in) )?round ?(\S+)", re.IGNORECASE)
_AT = re.compile(r"(.+?) (?:is )?at (half|50 ?%|[^ ]+?)(?: ?(?:health|hp))?(?: or (?:less|below))?", re.IGNORECASE)
_LAST_WORD = re.compile(r"(.+?) (?:is |are )?(\S+)")
_ENDINGS = {
    **dict.fromkeys(("falls", "fall", "dies", "die", "down", "defeated"), Trigger.FALLS),
    **dict.fromkeys(("done", "complete", "completed"), Trigger.DONE),
    **dict.fromkeys(("fails", "fail", "failed"), Trigger.FAILS),
}
_LEADING = re.compile(r"(reveal|say)s?(?: ?: ?| |$)(.*)", re.IGNORECASE)
_VERB = re.compile(r" (gain|lose|take|regain|heal|attack)s?(?= |$)", re.IGNORECASE)
_VERBS = {does.removesuffix("s"): does for does in Does} | {"heal": Does.REGAINS}
_AMOUNT = re.compile(r"(.*?[0-9%])(?: (?!damage$|health$|hp$)([^\W\d].*?))?(?: (?:damage|health|hp))?", re.IGNORECASE)
_QUOTED = re.compile(r'["“„]([^"“”„]*)["”“]')
_PART = re.compile(r'(?:\s*says?:? ?["“„][^"“”„]*["”“]\s*(?=;|$)|[^;]+)', re.IGNORECASE)
_COMMA = re.compile(r"(?:,|\.| and) (?:and |then )?")
_HEALTH = re.compile(r"([0-9d+ ]*[0-9]) ?(?:health|hp)?", re.IGNORECASE)
_A_SLIP = 0.8


def read_when(play: Play, typed: str) -> When:
    text = checked(typed, "cue_when", limits.TITLE).rstrip(".")
    if found := _ROUND.fullmatch(text):
        number = whole_number("round", found[1], 1, limits.ROUNDS)
        if number <= play.fight.round:
            raise Refusal("round_has_come", round=number, next=play.fight.round + 1)
        return When(Trigger.ROUND, number)
    if (found := _LAST_WORD.fullmatch(text)) and (trigger := _ENDINGS.get(found[2].lower())):
        if trigger is Trigger.FALLS:
            return When(trigger, who=_subject(play, found[1]))
        goal = goals.find_goal(play.fight, found[1])
        if trigger is Trigger.FAILS and goal.rounds is None:
            raise Refusal("goal_never_fails", name=goal.name)
        return When(trigger, goal=goal.name)
    if found := _AT.fullmatch(text):
        who = _subject(play, found[1])
        if found[2].lower().replace(" ", "") in ("half", "50%"):
            return When(Trigger.HALF, who=who)
        return When(Trigger.AT, whole_number("health", found[2], 0, limits.HEALTH), who)
    *start, last = text.split()
    if start and (meant := nearest(last, (Trigger.FALLS, Trigger.DONE, Trigger.FAILS), 1)):
        raise Refusal("when_misspelt", typed=text, meant=" ".join([*start, meant[0]]))
    raise Refusal("not_a_when", typed=text)


def _subject(play: Play, typed: str) -> Whom:
    who, *others = subjects.read(play, typed)
    if others:
        raise Refusal("when_one_subject", typed=typed)
    return who


def read_then(play: Play, typed: str) -> tuple[Then, ...]:
    """A semicolon in quotes belongs to what is said."""
    parts = list(filter(None, map(clean, _PART.findall(checked(typed, "cue_then", limits.CUE)))))
    if not parts:
        raise Refusal("not_a_then", typed=typed)
    if len(parts) > limits.CUE_PARTS:
        raise Refusal("cue_too_long", most=limits.CUE_PARTS)
    found: list[Then] = []
    for part in parts:
        _require_one_part(play, part, found)
        found.append(_part(play, part, found))
    return tuple(found)


def _require_one_part(play: Play, part: str, earlier: list[Then]) -> None:
    """With a comma for a semicolon, the second half would be published as words."""
    for comma in islice(_COMMA.finditer(part), limits.CUE_PARTS) if part[-1] not in '"”“' else ():
        first, second = part[: comma.start()], part[comma.end() :]
        if allowed(_part, play, first, earlier) and allowed(_part, play, second, earlier):
            raise Refusal("comma_for_semicolon", meant=f"…; {second}")


def _part(play: Play, part: str, earlier: list[Then]) -> Then:
    if leading := _LEADING.fullmatch(part):
        if not (rest := leading[2].strip()):
            raise Refusal("then_unfinished", typed=part)
        if leading[1].lower() == Does.SAY:
            return Then(Does.SAY, text=quoted[1] if (quoted := _QUOTED.fullmatch(rest)) else rest)
        return _reveal(play, rest)
    first: Refusal | None = None
    for verb in _VERB.finditer(part):  # a name may hold one of those words
        try:
            who = subjects.read(play, part[: verb.start()])
        except Refusal as refusal:
            first = first or refusal
            continue
        if not (rest := part[verb.end() :].strip()):
            raise Refusal("then_unfinished", typed=part)
        return _done_to(play, _VERBS[verb[1].lower()], who, rest, earlier)
    raise first or _no_verb(part, earlier)


def _no_verb(part: str, earlier: list[Then]) -> Refusal:
    words = part.split()
    for place, word in enumerate(words[: limits.NAME]):
        if meant := nearest(word, [Does.REVEAL, Does.SAY] if place == 0 else list(Does)[2:], 1, cutoff=0.7):
            return Refusal("then_misspelt", typed=part, meant=" ".join([*words[:place], meant[0], *words[place + 1 :]]))
    if earlier and earlier[-1].does is Does.SAY:
        return Refusal("semicolon_in_say", typed=part)
    return Refusal("not_a_then", typed=part)


def _reveal(play: Play, typed: str) -> Then:
    who = subjects.read(play, typed)
    for whom in who:
        if not any(combatant.hidden for combatant in subjects.meant(play.fight, [whom])):
            raise Refusal("not_hidden", name=whom.name)
    return Then(Does.REVEAL, who)


def _done_to(play: Play, does: Does, who: tuple[Whom, ...], rest: str, earlier: list[Then]) -> Then:
    if does is Does.ATTACKS:
        return _attack(play, who, subjects.read(play, rest))
    if does is Does.GAINS:
        return Then(does, who, effect=_gained(play, rest, earlier))
    if does is Does.LOSES:
        known = {fold(effect.name): effect.name for effect in known_effects(play.fight, earlier)}
        if fold(rest) in known:
            return Then(does, who, known[fold(rest)])
        if not known:
            raise Refusal("nothing_to_lose", typed=rest)
        raise Refusal("unknown_effect_lost", typed=rest, names=nearest(rest, known.values()) or list(known.values()))
    amount = _AMOUNT.fullmatch(rest)
    kind = damage_type(amount[2]) if amount and amount[2] and does is Does.TAKES else None
    if amount and amount[2] and (does is Does.REGAINS or fold(amount[2]).endswith("round")):
        raise Refusal("cue_amount", typed=rest)
    return Then(does, who, fates.read_amount(amount[1] if amount else rest), type=kind)


def known_effects(fight: Fight, earlier: list[Then] | None = None) -> list[Effect]:
    """The rulebook's, those that anyone bears, and those that a cue gives."""
    given = (then.effect for then in (*(then for cue in fight.cues for then in cue.then), *(earlier or ())))
    borne = (each.effect for combatant in fight.roster.values() for each in combatant.borne)
    return list({fold(effect.name): effect for effect in (*filter(None, given), *borne, *fight.book.effects)}.values())


def _gained(play: Play, typed: str, earlier: list[Then]) -> Effect:
    """A bare name is a label, unless the fight knows an effect by it, or by one that it is surely a slip for."""
    name, colon, parts = typed.partition(":")
    if colon:
        return fates.effect_for(play, name, parts)
    known = {fold(effect.name): effect for effect in known_effects(play.fight, earlier)}
    if fold(name) not in known and (health := _HEALTH.fullmatch(name)):
        raise Refusal("gains_health", amount=health[1])
    if fold(name) not in known and allowed(read_effect, Does.GAINS.value, name):
        raise Refusal("parts_without_name", parts=name)
    if fold(name) not in known and (meant := nearest(name, [each.name for each in known.values()], 1, _A_SLIP)):
        raise Refusal("effect_misspelt", typed=name, meant=meant[0])
    return known.get(fold(name)) or fates.effect_for(play, name, None)


def _attack(play: Play, who: tuple[Whom, ...], targets: tuple[Whom, ...]) -> Then:
    fight = play.fight
    attackers = subjects.meant(fight, who)
    if any(each.side is Side.PLAYERS for each in attackers) or Whom(EVERYONE) in who:
        raise Refusal("cue_attacker")
    if enemies := [each for each in subjects.meant(fight, targets) if each.side is Side.ENEMIES]:
        raise Refusal("enemies_attack_players", who=enemies[0])
    for attacker in attackers:
        play.rules.mechanics.require_armed(fight, attacker)
    return Then(Does.ATTACKS, who, targets=targets)
