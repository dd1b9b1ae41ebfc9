"""Damage, healing and effects that are nobody's action: /damage, /restore and /effect, and the same from a cue."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.effects import Effect
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import gauge_of
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.rulebook import DEFENCE
from bot.rules.core.state import Combatant, EffectSet, Harming, Restoring, RollUsed, SceneEntry, Side, State
from bot.rules.outcomes import effects
from bot.rules.outcomes.facts import Upshot
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.dice import parse
from bot.rules.parsing.effects import read_effect
from bot.rules.parsing.lists import split_list
from bot.rules.parsing.lookup import Directory, find_many
from bot.rules.parsing.names import checked, fold, nearest, numbered, starts
from bot.rules.parsing.stats import read_damage, stat_key
from bot.rules.scenes.events import Befell, DefenceUnread, Fate, OnlyLabel

_A_SLIP = 0.85
_ALWAYS_ACTIONS = ("attack", "heal", "act", "defend", "ward")


def enter(play: Play, entry: SceneEntry) -> list[Upshot]:
    """Put it in the ledger, and do it. A rule set that works a round out afresh calls this again."""
    fight, mechanics, upshots = play.fight, play.rules.mechanics, list[Upshot]()
    fight.ledger.append(entry)
    for combatant in map(fight.get, entry.whom):
        match entry:
            case Harming() if can_be_harmed(combatant):
                upshots += mechanics.suffer(play, combatant, entry.amount, entry.type)
            case Restoring() if can_be_restored(combatant):
                upshots += mechanics.restore(play, combatant, entry.amount)
            case EffectSet(effect=None):
                upshots += effects.lift(fight, combatant, entry.name)
            case EffectSet(effect=Effect() as effect):
                upshots.append(effects.put(fight, combatant, effect))
            case RollUsed():
                upshots += effects.use_roll(fight, combatant, entry.stat)
    return upshots


def _befell(play: Play, fate: Fate, entry: SceneEntry, chosen: Sequence[Combatant]) -> Befell:
    """The entry may name more than it now changes, since an amendment could bring them within its reach."""
    side = Side.ENEMIES if any(each.side is Side.ENEMIES for each in chosen) else Side.PLAYERS
    upshots = tuple(enter(play, entry))
    gauges = tuple(map(gauge_of, chosen)) if isinstance(entry, Harming | Restoring) else ()
    return Befell(fate=fate, who=_ids(chosen), side=side, upshots=upshots, gauges=gauges)


def _ids(combatants: Sequence[Combatant]) -> tuple[int, ...]:
    return tuple(combatant.id for combatant in combatants)


def _rolled(play: Play, dice: str) -> int:
    return max(0, parse(dice).roll(play.roll).total)


def _with_dice(event: Befell, dice: str, total: int) -> Befell:
    return replace(event, dice=dice, total=total) if parse(dice).pools else event


def harm(play: Play, named: Sequence[Combatant], dice: str, kind: str | None) -> None:
    total = _rolled(play, dice)
    event = _befell(play, Fate.DAMAGE, Harming(_ids(named), total, kind), list(filter(can_be_harmed, named)))
    play.tell(_with_dice(replace(event, type=kind), dice, total))


def restore(play: Play, named: Sequence[Combatant], dice: str) -> None:
    total = _rolled(play, dice)
    event = _befell(play, Fate.HEALING, Restoring(_ids(named), total), list(filter(can_be_restored, named)))
    play.tell(_with_dice(event, dice, total))


def put_on(play: Play, bearers: Sequence[Combatant], effect: Effect) -> None:
    play.tell(_befell(play, Fate.EFFECT_ON, EffectSet(_ids(bearers), effect.name, effect), bearers))


def take_off(play: Play, bearers: Sequence[Combatant], name: str) -> None:
    play.tell(_befell(play, Fate.EFFECT_OFF, EffectSet(_ids(bearers), name, None), bearers))


def bears(combatant: Combatant, name: str) -> bool:
    return any(fold(effect.name) == fold(name) for effect in _weighing_on(combatant))


def _weighing_on(combatant: Combatant) -> list[Effect]:
    return [*(borne.effect for borne in combatant.borne), *combatant.worn_off]


def can_be_harmed(combatant: Combatant) -> bool:
    """Under some rules, damage can still kill a character who is down."""
    return combatant.health > 0 or (combatant.side is Side.PLAYERS and combatant.state is State.DOWN)


def can_be_restored(combatant: Combatant) -> bool:
    return combatant.state is not State.DEAD and not combatant.unhurt


def without_reserves(named: Sequence[Combatant], singled_out: Callable[[Combatant], bool]) -> list[Combatant]:
    """Damage to a group that is in sight spares those of it who are hidden."""
    sides = {each.side for each in named if not each.hidden}
    return [each for each in named if not each.hidden or each.side not in sides or singled_out(each)]


def _in_a_group(combatant: Combatant, keys: Collection[str]) -> bool:
    """Whether these folded names mean it only as one of a group."""
    part = numbered(combatant.name)
    return part is not None and fold(part[0]) in keys and fold(combatant.name) not in keys


def read_amount(typed: str) -> str:
    dice = read_damage(typed, "amount", least=1)
    limits.within("amount", parse(dice).extremes[1], 1, limits.HEALTH)  # a range too
    return dice


def effect_for(play: Play, name: str, does: str | None) -> Effect:
    """As it is described; or else the rulebook's of that name, or a label."""
    fight, name = play.fight, checked(name, "effect_name", limits.LABEL)
    if does is None:
        known = (effect for effect in fight.book.effects if fold(effect.name) == fold(name))
        return next(known, None) or read_effect(name, "")
    actions = [action.name for action in play.rules.presentation.actions(fight, None)]
    actions += [*(goal.name for goal in fight.goals), *_ALWAYS_ACTIONS]
    effect = read_effect(name, does, set(map(fold, actions)))
    for barred in effect.bars:
        if fold(barred) not in map(fold, actions):
            raise Refusal(
                "bars_nothing",
                typed=barred,
                names=[*dict.fromkeys(map(str.capitalize, [*nearest(barred, actions), *actions[:3]])), "action"],
            )
    stats = {*map(stat_key, actions), DEFENCE}
    for bonus in effect.bonuses:
        if bonus.stat and bonus.stat not in stats and (meant := nearest(bonus.stat, stats, 1, _A_SLIP)):
            raise Refusal("stat_misspelt", typed=bonus.named or bonus.stat, meant=meant[0])
    return effect


@dataclass(frozen=True)
class DealDamage(Move):
    """/damage."""

    target: Ref
    amount: str
    type: str | None = None

    def apply(self, play: Play) -> None:
        play.require_gm("deal_damage")
        named, dice = find_many(play, self.target), read_amount(self.amount)
        if isinstance(self.target, str):
            keys = set(map(fold, split_list(self.target)))
            named = without_reserves(named, lambda each: not _in_a_group(each, keys))
        if not any(map(can_be_harmed, named)):
            raise Refusal("nobody_to_harm", named=named)
        harm(play, named, dice, None if self.type is None else damage_type(self.type))


@dataclass(frozen=True)
class Restore(Move):
    """/restore."""

    target: str
    amount: str

    def apply(self, play: Play) -> None:
        play.require_gm("restore_health")
        named, dice = Directory(play, downed=True).many(self.target, None), read_amount(self.amount)
        if all(each.unhurt for each in named):
            raise Refusal("nobody_to_restore", named=named)
        if not any(map(can_be_restored, named)):
            raise Refusal("dead_not_restored", named=[each for each in named if not each.unhurt])
        restore(play, named, dice)


@dataclass(frozen=True)
class AddEffect(Move):
    enlarges = True

    target: Ref
    name: str
    does: str | None = None

    def apply(self, play: Play) -> None:
        play.require_gm("set_effects")
        bearers, effect = find_many(play, self.target), effect_for(play, self.name, self.does)
        for bearer in bearers:
            if len(bearer.borne) >= limits.EFFECTS and not bears(bearer, effect.name):
                raise Refusal("too_many_effects", who=bearer, most=limits.EFFECTS)
        with play.rules.mechanics.restating(play):
            put_on(play, bearers, effect)
        if any(bonus.stat == DEFENCE for bonus in effect.bonuses) and not play.rules.mechanics.adds_defence(play.fight):
            play.tell(DefenceUnread(effect.name))
        if self.does is None and effect == Effect(name=effect.name):
            play.tell(OnlyLabel(effect.name))


@dataclass(frozen=True)
class RemoveEffect(Move):
    enlarges = True  # it may have held attacks back

    target: str
    name: str

    def apply(self, play: Play) -> None:
        play.require_gm("set_effects")
        named, key = Directory(play, downed=True).many(self.target, None), fold(self.name)
        borne = {fold(each.name): each.name for combatant in named for each in _weighing_on(combatant)}
        if not borne:
            raise Refusal("no_effects", named=named)
        found = [key] if key in borne else [each for each in borne if key and starts(each, key)]
        if len(found) > 1:
            raise Refusal("ambiguous_beginning", typed=self.name, names=[borne[each] for each in found])
        if not found:
            raise Refusal("unknown_effect_on", typed=self.name, names=list(borne.values()))
        with play.rules.mechanics.restating(play):
            take_off(play, [each for each in named if bears(each, found[0])], borne[found[0]])
