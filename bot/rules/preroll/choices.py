"""What a character can pick now. Each choice is a move that the rules would accept."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from msgspec.structs import replace

from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.fight_size import Allowance
from bot.rules.core.interfaces import BlockMove, BlockOffer, Menu, Move, MoveContext, Offer, Panel
from bot.rules.core.ledger import HealthHistory
from bot.rules.core.rulebook import ATTACK, HEAL, Aim, Table, Verb
from bot.rules.moves.actions import Act, Strike, Use, acting
from bot.rules.moves.menu_picks import likeliest_first
from bot.rules.parsing.lookup import EVERYONE, everyone
from bot.rules.parsing.names import fold
from bot.rules.parsing.stats import stat_key
from bot.rules.preroll import (
    action_checks,
    action_moves,
    actions,
    added_attacks,
    attack_rolls,
    guards,
    numbered_attacks,
    resources,
    roll_preview,
    roll_totals,
    round_log,
    table_lookup,
    targets,
)
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.card_facts import AttackToGuard, Unblockable
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import Fighter, Guard, GuardKind, Payment, PrerollAttack, PrerollFight, UseAction
from bot.rules.preroll.table_lookup import MOST_WARDED
from bot.rules.scenes import goals

_ATTACK_STAGE = "n"  # followed by the number of the attack that has been picked to guard


@dataclass(frozen=True)
class _UseOn(Move[PrerollFight]):
    """The move behind a target in a menu. The menu has checked the action, once for all its targets."""

    action: UseAction
    target: tuple[int, ...]

    def apply(self, ctx: MoveContext[PrerollFight]) -> None:
        acting(ctx, self.action.by)
        round_log.apply(ctx, replace(self.action, targets=self.target))


def panels(fight: PrerollFight) -> tuple[Panel, ...]:
    """Return the panels that somebody could use. Before round 1, React also has guards that cost no point."""
    allowance = Allowance(fight)
    characters = (each for each in fight.in_play() if each.is_character)
    reacts = fight.book.guards and any(not fight.round or _can_react(fight, each, allowance) for each in characters)
    return (*([Panel.ACT] if fight.round else []), *([Panel.REACT] if reacts else []))


def _can_react(fight: PrerollFight, fighter: Fighter, allowance: Allowance) -> bool:
    if not fighter.points:
        return False
    if fighter.up:
        return bool(_affordable(fight, fighter, Payment.POINT))
    return guards.can_save_self(fight, fighter, allowance)


def blocks(fight: PrerollFight, characters: Iterable[Fighter]) -> Iterator[BlockMove]:
    """Yield each character's worst hit that their own point would turn into a miss. It may be still to come."""
    history, allowance = HealthHistory(fight), Allowance(fight)
    for fighter in (each for each in characters if each.is_character and each.points):
        hits = [a for a in fight.attacks if a.taken_by == fighter.id and numbered_attacks.threatens(fight, a)]
        if not (hits and allowed(guards.affordable, fight, fighter, GuardKind.WARD, Payment.POINT)):
            continue
        point = Guard(fighter.id, GuardKind.WARD, Payment.POINT)
        stoppable = (
            hit
            for hit in sorted(hits, key=lambda hit: -hit.damage)
            if _stops(fight, hit, point)
            and allowed(guards.require_possible, fight, hit, point)
            and guards.is_worth_guarding(fight, hit, history)
        )
        # Only the worst is tried, because for someone who is down each try recomputes the round.
        if (attack := next(stoppable, None)) and guards.works(fight, attack, point, allowance):
            offer = BlockOffer(fighter.id, attack.number, attack.attacker, fighter.points)
            yield BlockMove(offer, Protect(point.manner, point.how, fighter.id, attack.number, fighter.id))


def menus(fight: PrerollFight, fighter: Fighter, panel: Panel, stage: str) -> list[Menu]:
    if fighter.is_gm_enemy:
        return [Menu("extra", _extra_attacks(fight, fighter))] if panel is Panel.ACT else []
    if fighter.bystander:
        return []
    how = Payment.POINT if panel is Panel.REACT else Payment.ACTION
    affordable = partial(guards.affordable, fight, fighter, GuardKind.WARD, how)
    if stage.startswith(_ATTACK_STAGE):
        picked = [attack for attack in fight.attacks if stage == f"{_ATTACK_STAGE}{attack.number}"]
        return [Menu("guard", _guards_on(fight, fighter, how, picked), require=affordable)]
    if stage:
        return _aiming(fight, fighter, table_lookup.key_for(fight, fighter, stage), "aim")
    if panel is Panel.CARD:
        return _on_card(fight, fighter)
    readying = (Menu(f"ready-{guard_kind}", _readying(fight, fighter, guard_kind)) for guard_kind in GuardKind)
    if not fight.round:
        wards = Menu("wards", _passives(fight, fighter, GuardKind.WARD), MOST_WARDED)
        return [wards, Menu("covers", _passives(fight, fighter, GuardKind.DEFEND)), *readying]
    guard = Menu("guard", _guards(fight, fighter, how), require=affordable)
    if panel is Panel.REACT:
        can_heal = partial(action_moves.require_point_healer, fight, fighter)
        heal = Menu("heal", _point_heals(fight, fighter), require=can_heal)
        return [guard, heal, *readying]
    attack, heals = _aiming(fight, fighter, ATTACK, ATTACK), _aiming(fight, fighter, HEAL, HEAL)
    use = Menu("use", chain(_goals(fight, fighter), _other_tables(fight, fighter)))
    return [*attack, guard, *heals, use, Menu("other", _other(fight, fighter), buttons=True)]


def _on_card(fight: PrerollFight, fighter: Fighter) -> list[Menu]:
    """Return a card's menus: Attack, or other actions if the roll makes no attack, and buttons for goals."""
    attack = _aiming(fight, fighter, ATTACK, ATTACK)
    if fight.turn != fighter.id:
        return attack
    working = [Menu("goal", _goals(fight, fighter, only_working=True), buttons=True)] if fight.goals else []
    if not table_lookup.has_own_tables(fight, fighter) or any(allowed(menu.require) for menu in attack):
        return [*attack, *working]
    require = attack[0].require if attack else tuple
    return [Menu("use", _other_tables(fight, fighter, on_card=True), require=require), *working]


def _aiming(fight: PrerollFight, fighter: Fighter, key: str, menu: str) -> list[Menu]:
    if (table := table_lookup.action(fight, fighter, key)) is None:
        return []
    require = partial(_require_worthwhile if menu == ATTACK else action_checks.require_usable, fight, fighter, table)

    def offers() -> Iterator[Offer]:
        # For Attack, `require` has already checked the roll.
        if allowed(require) and (menu in ("aim", ATTACK) or roll_preview.works(fight, fighter, table)):
            yield from _aimed(fight, fighter, table)

    most = 1 if table.everyone else table.targets
    return [Menu(menu, offers(), most, require=require, action=table.name if menu == "aim" or most > 1 else None)]


def _require_worthwhile(fight: PrerollFight, fighter: Fighter, table: Table) -> None:
    action_checks.require_usable(fight, fighter, table)
    if not roll_preview.works(fight, fighter, table):
        roll = roll_totals.of_character(fight, fighter, table.stat).total
        raise Refusal("would_miss", who=fighter, roll=roll, guard=resources.action_guard(fighter))


def _aimed(fight: PrerollFight, fighter: Fighter, table: Table) -> Iterator[Offer]:
    found = targets.candidates(fight, fighter, table)
    if table.everyone and targets.is_wasted_on(table, found):
        return
    if table.aimed_at is Aim.NOBODY or (table.everyone and found):
        yield Offer(table_lookup.code_of(fight, table.key), Use(table.key, None, fighter.id))
        return
    if table.aimed_at is Aim.OPPONENTS:
        victims = ((each, targets.victim(fight, fighter, table, each, table.targets)) for each in found)
        found = likeliest_first([each for each, victim in victims if victim is each or victim.hidden])
    else:
        found = sorted((each for each in found if not (each.unhurt and targets.only_heals(table))), key=_neediest)
    action = actions.decision_for(fight, fighter, table, [])
    yield from (Offer(str(target.id), _UseOn(action, (target.id,))) for target in found)


def _neediest(ally: Fighter) -> tuple[bool, int]:
    return ally.unhurt, ally.health


def _other_tables(fight: PrerollFight, fighter: Fighter, *, on_card: bool = False) -> Iterator[Offer]:
    """One that needs a target leads on to a menu of them. Those that this roll makes something of come first.

    A card has only those, and has no other menu for Heal.
    """
    if not (
        table_lookup.has_own_tables(fight, fighter) and allowed(action_checks.require_turn, fight, fighter, free=True)
    ):
        return
    apart = (ATTACK,) if on_card else (ATTACK, HEAL)
    tables = (table for table in table_lookup.actions_of(fight, fighter) if table.key not in apart)
    tried = [(table, roll_preview.works(fight, fighter, table)) for table in tables if table.free or not fighter.acted]
    for table, works in sorted(tried, key=lambda each: not each[1]):
        if on_card and not works:
            return
        if (table.verbs == (Verb.REGAIN,) and fighter.unhurt) or not allowed(
            resources.require_available, fight, fighter, table
        ):
            continue
        if (first := next(_aimed(fight, fighter, table), None)) is None:
            continue
        if table.everyone or table.aimed_at is Aim.NOBODY:
            yield first
        else:
            shown = roll_preview.table_preview(fight, fighter, table)
            yield Offer(table_lookup.code_of(fight, table.key), None, shown=shown)


def _goals(fight: PrerollFight, fighter: Fighter, *, only_working: bool = False) -> Iterator[Offer]:
    for goal in goals.open_goals(fight) if fight.goals and allowed(action_checks.require_turn, fight, fighter) else ():
        works = roll_totals.of_character(fight, fighter, stat_key(goal.stat)).total >= goal.dc
        if (works or not only_working) and allowed(goals.require_workable, fighter, goal):
            yield Offer(goal.code, Use(goal.name, None, fighter.id))


def _other(fight: PrerollFight, fighter: Fighter) -> Iterator[Offer]:
    if allowed(action_moves.require_may_improvise, fight, fighter):
        yield Offer("act", Act("?", fighter.id), asks="description")


def _extra_attacks(fight: PrerollFight, enemy: Fighter) -> Iterator[Offer]:
    if fight.round and allowed(added_attacks.require_attacker, fight, enemy):
        if len(everyone(fight.side(enemy.side.other))) > 1 and all(
            fold(c.name) != EVERYONE for c in fight.roster.values()
        ):
            yield Offer(EVERYONE, Strike(EVERYONE, enemy.id))
        yield from (Offer(str(target.id), Strike(target.id, enemy.id)) for target in fight.in_play(enemy.side.other))


def _threats(fight: PrerollFight, fighter: Fighter) -> Iterator[PrerollAttack]:
    """Yield the attacks that threaten a character, and then those that threaten its allies."""
    for attack in sorted(fight.attacks, key=lambda each: each.taken_by != fighter.id):
        victim = fight.roster.get(attack.taken_by)
        if victim and victim.is_ally_of(fighter) and not victim.hidden and numbered_attacks.threatens(fight, attack):
            yield attack


def guardable_attacks(fight: PrerollFight, fighter: Fighter, how: Payment) -> Iterator[PrerollAttack]:
    """Yield the attacks that a character's guard menu offers."""
    affordable, history, allowance = _affordable(fight, fighter, how), HealthHistory(fight), Allowance(fight)
    for attack in _threats(fight, fighter) if affordable else ():
        tried = (guards.works(fight, attack, guard, allowance) for guard in _fitting(affordable, attack))
        if any(works is not False for works in tried) and guards.is_worth_guarding(fight, attack, history):
            yield attack


def can_stop_a_hit(fight: PrerollFight, fighter: Fighter, how: Payment) -> bool:
    """Return whether one of a character's guards would turn a hit into a miss."""
    affordable = _affordable(fight, fighter, how)
    return any(
        _stops(fight, attack, guard)
        for attack in guardable_attacks(fight, fighter, how)
        for guard in _fitting(affordable, attack)
    )


def _stops(fight: PrerollFight, attack: PrerollAttack, guard: Guard) -> bool:
    return not attack_rolls.harms_at(fight, attack, attack_rolls.final_roll(attack, (*attack.guards, guard)))


def _guards(fight: PrerollFight, fighter: Fighter, how: Payment) -> Iterator[Offer]:
    """Offer the guards on the only attack worth guarding, or else the attacks, since a late guard's preview is slow."""
    guardable = guardable_attacks(fight, fighter, how)
    if len(first := list(islice(guardable, 2))) == 1:
        yield from _guards_on(fight, fighter, how, first)
    else:
        for attack in chain(first, guardable):
            shown = AttackToGuard(numbered_attacks.report(fight, attack), fighter.id)
            yield Offer(f"{_ATTACK_STAGE}{attack.number}", None, shown=shown)
    history = HealthHistory(fight)
    for attack in _threats(fight, fighter) if _affordable(fight, fighter, how) else ():
        if attack.natural and guards.is_worth_guarding(fight, attack, history):
            move = Protect(GuardKind.WARD, how, attack.taken_by, attack.number, fighter.id)
            reason = Unblockable(attack.number, attack.attacker, attack.taken_by, attack.roll)
            yield Offer(str(attack.number), move, shown=reason, blocked=True)


def _guards_on(fight: PrerollFight, fighter: Fighter, how: Payment, picked: list[PrerollAttack]) -> Iterator[Offer]:
    for attack in picked:
        number, victim = attack.number, attack.taken_by
        for guard in _fitting(_affordable(fight, fighter, how), attack):
            if guards.works(fight, attack, guard, Allowance(fight)):
                yield Offer(f"{guard.manner}-{number}-{victim}", Protect(guard.manner, how, victim, number, fighter.id))


def _affordable(fight: PrerollFight, fighter: Fighter, how: Payment) -> list[Guard]:
    found = []
    for kind in GuardKind:
        with suppress(Refusal):
            found.append(guards.affordable(fight, fighter, kind, how))
    return [] if how is Payment.ACTION and found and guards.skipped_fumble(fight, fighter) else found


def _fitting(affordable: list[Guard], attack: PrerollAttack) -> list[Guard]:
    return [guard for guard in affordable if _differs(guard.manner, guard.by, attack.taken_by)]


def _differs(guard_kind: GuardKind, by: int, protected: int) -> bool:
    """Whether to offer this guard. Defending oneself equals warding, which leaves room for another defender."""
    return guard_kind is GuardKind.WARD or protected != by


def _point_heals(fight: PrerollFight, healer: Fighter) -> Iterator[Offer]:
    if allowed(action_moves.require_point_healer, fight, healer):
        for patient in sorted((each for each in fight.in_play(healer.side) if not each.unhurt), key=_neediest):
            yield Offer(str(patient.id), Heal(Payment.POINT, patient.id, healer.id))


def _readying(fight: PrerollFight, fighter: Fighter, guard_kind: GuardKind) -> Iterator[Offer]:
    if fighter.up and fight.book.guards and allowed(guards.affordable, fight, fighter, guard_kind, Payment.POINT):
        full = guards.fully_guarded(fight, fighter)
        for target in _guardable(fight, fighter):
            if _differs(guard_kind, fighter.id, target.id) and target.id not in full:
                yield Offer(str(target.id), Protect(guard_kind, Payment.READY, target.id, actor=fighter.id))


def _passives(fight: PrerollFight, fighter: Fighter, guard_kind: GuardKind) -> Iterator[Offer]:
    if fighter.up and fight.book.guards and allowed(resources.require_unbarred, fighter, guard_kind.value):
        for target in _guardable(fight, fighter):
            yield Offer(str(target.id), Protect(guard_kind, Payment.PASSIVE, (target.id,), actor=fighter.id))


def _guardable(fight: PrerollFight, fighter: Fighter) -> Iterator[Fighter]:
    return (ally for ally in fight.in_play(fighter.side) if not ally.is_gm_enemy)
