"""The facts for cards, panels and the board under the pre-roll rules."""

from collections.abc import Iterable, Iterator, Sequence

from bot.rules.core.errors import allowed
from bot.rules.core.facts import Fact, health_view_of
from bot.rules.core.fight_size import Allowance
from bot.rules.core.interfaces import Panel
from bot.rules.core.offer_checks import has_offer
from bot.rules.core.rulebook import ATTACK, HEAL, Aim
from bot.rules.core.state import AttackResult, Side
from bot.rules.outcomes.effects import blocking_effect, worn_off
from bot.rules.outcomes.events import effect_view, effect_views
from bot.rules.parsing.stats import stat_key
from bot.rules.preroll import (
    action_checks,
    card_facts,
    choices,
    guards,
    incoming,
    numbered_attacks,
    resources,
    roll_preview,
    roll_totals,
    sheet,
    table_lookup,
    table_rows,
)
from bot.rules.preroll.card_facts import Hint, Tip, TurnAdvice
from bot.rules.preroll.events import Rolled, TargetSet, Verdict
from bot.rules.preroll.state import (
    EVERYONE,
    AddedAttack,
    Fighter,
    GuardKind,
    Payment,
    PrerollFight,
    TurnStart,
)
from bot.rules.scenes import goals

_MOST_PREVIEWED = 4  # tables previewed on a card, besides Attack
_READYING = tuple(f"ready-{guard_kind}" for guard_kind in GuardKind)  # the keys of those menus


def _points(fight: PrerollFight, fighter: Fighter) -> int | None:
    return fighter.points if fight.book.guards else None


def _resources(fight: PrerollFight, fighter: Fighter) -> card_facts.Resources:
    points, acted = _points(fight, fighter), fighter.acted or fighter.stunned
    if fighter.roll is None:
        return card_facts.Resources(fighter.id, points, None, None, acted)
    table, own = roll_preview.main_table(fight, fighter), roll_preview.shown_roll(fight, fighter)
    verdict = table_rows.verdict(table_rows.row_of(table, own, None)) if table and table.pass_fail else None
    return card_facts.Resources(fighter.id, points, own.total if fighter.used is None else fighter.used, verdict, acted)


def _own_health(fight: PrerollFight, fighter: Fighter) -> card_facts.OwnHealth:
    return card_facts.OwnHealth(health_view_of(fighter), _points(fight, fighter), resources.levels(fight, fighter))


def _readiness(fight: PrerollFight, enemies: Iterable[Fighter], *, every: bool = False) -> list[Fact]:
    return [card_facts.EnemyReadiness(found)] if (found := tuple(_enemy_tables(fight, enemies, every=every))) else []


def _enemy_tables(fight: PrerollFight, enemies: Iterable[Fighter], *, every: bool) -> Iterator[card_facts.EnemyTables]:
    """Say which limited tables each enemy could use: `every` one, or its own and those that it has used."""
    for enemy in enemies:
        if not (enemy.up and (every or enemy.sheet.roles or enemy.sheet.abilities or enemy.balances)):
            continue
        found = []
        for table in table_lookup.actions_of(fight, enemy):
            own = every or table.only or table.key in table_lookup.abilities(fight, enemy.sheet.abilities)
            costs = resources.costs_of(fight, enemy, table) if table.key != ATTACK else ()
            if any(own or cost.resource.most or enemy.balance(cost.resource.key) for cost in costs):
                left, back_in = resources.uses_left(fight, enemy, table), resources.back_in(fight, enemy, table)
                found.append(card_facts.Readiness(table.name, left, back_in, resources.prices(fight, enemy, table)))
        if found:
            yield card_facts.EnemyTables(enemy.id, tuple(found))


def badges(fight: PrerollFight, fighter: Fighter) -> list[Fact]:
    found: list[Fact] = [*resources.levels(fight, fighter)]
    if fighter.sheet.roles:
        found.append(card_facts.Roles(fighter.id, sheet.role_names(fight.book, fighter.sheet)))
    if fighter.is_gm_enemy:
        aims = fighter.target == EVERYONE or fighter.target in fight.roster
        return [*found, TargetSet(fighter.id, fighter.target)] if aims else found
    if fighter.is_character:
        found.append(_resources(fight, fighter))
    if fight.book.down is not None and not fighter.health:
        found.append(card_facts.GetsUp(fighter.id, fight.book.down - fighter.missed))
    found += [
        card_facts.Stance(Payment.READY, each.manner, (each.target,)) for each in fight.readied if each.by == fighter.id
    ]
    if fight.round <= 1 and (warded := tuple(who for who in fighter.wards if who in fight.roster)):
        found.append(card_facts.Stance(Payment.PASSIVE, GuardKind.WARD, warded))
    if fighter.covers in fight.roster:
        found.append(card_facts.Stance(Payment.PASSIVE, GuardKind.DEFEND, (fighter.covers,)))
    return found


def briefing(fight: PrerollFight, holders: Sequence[Fighter]) -> list[Fact]:
    if fight.turn is Side.PLAYERS:
        return [_shared_turn_entry(fight, holder) for holder in holders]
    if holders and not holders[0].is_gm_enemy:
        return _character_card(fight, holders[0])
    attackers = {member.id for member in fight.members(fight.turn)}
    told = _added_earlier(fight)
    attacks = [a for a in fight.attacks if a.attacker in attackers and a.landed and a.number not in told]
    victims = dict.fromkeys(attack.taken_by for attack in attacks if attack.result is AttackResult.HIT)
    reports = tuple(numbered_attacks.report(fight, attack) for attack in attacks)
    summary = card_facts.EnemyTurnSummary(reports, tuple(health_view_of(fight.get(victim)) for victim in victims))
    return [summary, *_readiness(fight, fight.members(fight.turn))]


def _added_earlier(fight: PrerollFight) -> set[int]:
    """Return the numbers of the added attacks that were reported before the present turn began."""
    began = next((at for at in reversed(range(len(fight.log))) if isinstance(fight.log[at], TurnStart)), 0)
    return {decision.attack for decision in fight.log[:began] if isinstance(decision, AddedAttack)}


def _roll(fight: PrerollFight, fighter: Fighter) -> Rolled | None:
    return None if fighter.roll is None else roll_preview.rolled(fight, fighter)


def _shared_turn_entry(fight: PrerollFight, fighter: Fighter) -> card_facts.SharedTurnEntry:
    hit_by = tuple(a.attacker for a in fight.attacks if a.taken_by == fighter.id and a.result is AttackResult.HIT)
    effects = tuple(effect_view(fighter.id, active) for active in fighter.effects)
    return card_facts.SharedTurnEntry(
        health_view_of(fighter),
        _points(fight, fighter),
        _roll(fight, fighter),
        hit_by,
        fighter.acted,
        effects,
        resources.levels(fight, fighter),
    )


def _own_roll(fight: PrerollFight, fighter: Fighter, advice: TurnAdvice) -> card_facts.OwnRoll:
    return card_facts.OwnRoll(_roll(fight, fighter), fighter.acted, advice, fighter.used, fighter.fumbled)


def _goals(fight: PrerollFight, fighter: Fighter) -> list[Fact]:
    if not fight.goals or fighter.roll is None or fighter.acted or fighter.stunned:
        return []
    workable = (goal for goal in goals.open_goals(fight) if allowed(goals.require_workable, fighter, goal))
    return [
        card_facts.GoalPreview(fighter.id, goal, roll_totals.of_character(fight, fighter, stat_key(goal.stat)))
        for goal in workable
    ]


def own_turn(fight: PrerollFight, fighter: Fighter, advice: TurnAdvice = TurnAdvice.NONE) -> list[Fact]:
    attacks = [
        a for a in fight.attacks if fighter.id in (a.target, a.taken_by) and a.result is not AttackResult.CANCELLED
    ]
    return [
        _own_roll(fight, fighter, advice),
        *_goals(fight, fighter),
        *_other_tables(fight, fighter),
        _own_health(fight, fighter),
        *effect_views(fighter),
        *incoming.on_card(fight, fighter, attacks),
    ]


def _character_card(fight: PrerollFight, fighter: Fighter) -> list[Fact]:
    advice = TurnAdvice.END if fighter.acted else _advice(fight, fighter)
    return own_turn(fight, fighter, advice)


def _advice(fight: PrerollFight, fighter: Fighter) -> TurnAdvice:
    table = table_lookup.action(fight, fighter, ATTACK)
    if (
        table
        and allowed(action_checks.require_usable, fight, fighter, table)
        and roll_preview.works(fight, fighter, table)
    ):
        return TurnAdvice.PICK if _enemy_stands(fight, fighter) else TurnAdvice.NO_ENEMY
    if choices.can_stop_a_hit(fight, fighter, Payment.ACTION):
        return TurnAdvice.GUARD
    menus = choices.menus(fight, fighter, Panel.ACT, "")
    return TurnAdvice.OTHERS if has_offer(menus, HEAL, "use") else TurnAdvice.NOTHING


def _other_tables(fight: PrerollFight, fighter: Fighter) -> list[Fact]:
    """Preview the roll on the character's other tables, with unavailable ones last."""
    if not table_lookup.has_own_tables(fight, fighter) or fighter.roll is None or fighter.stunned:
        return []
    main = roll_preview.main_table(fight, fighter)
    others = (table for table in table_lookup.actions_of(fight, fighter) if table is not main and not table.pass_fail)
    tables = [table for table in others if table.free or not fighter.acted]
    if not _enemy_stands(fight, fighter):
        tables = [table for table in tables if table.aimed_at is not Aim.OPPONENTS]
    available = {table.key for table in tables if allowed(resources.require_available, fight, fighter, table)}
    tables.sort(key=lambda table: table.key not in available)
    told: list[Fact] = [roll_preview.table_preview(fight, fighter, table) for table in tables[:_MOST_PREVIEWED]]
    more = sum(table.key in available for table in tables[_MOST_PREVIEWED:])
    return [*told, card_facts.MoreActions(more)] if more else told


def _enemy_stands(fight: PrerollFight, fighter: Fighter) -> bool:
    return any(enemy.up for enemy in fight.in_play(fighter.side.other))


def unused_options(fight: PrerollFight) -> list[Fact]:
    characters = [fighter for fighter in fight.in_play() if fighter.is_character and not fighter.away]
    unspent = [c for c in characters if allowed(action_checks.require_turn, fight, c) and _enemy_stands(fight, c)]
    unused, allowance = tuple(c.id for c in unspent if roll_preview.hits(fight, c)), Allowance(fight)
    return [
        card_facts.UnusedHits(unused),
        card_facts.CanBlock(tuple(c.id for c in characters if guards.can_save_self(fight, c, allowance))),
        *_readiness(fight, (each for each in fight.in_play() if each.is_gm_enemy)),
    ]


def scene(fight: PrerollFight) -> list[Fact]:
    reports = tuple(incoming.reports(fight, fight.attacks))
    coming = (
        r.number for r in reports if r.result is AttackResult.INCOMING and not (r.doomed or r.verdict is Verdict.MISS)
    )
    landed = (a.number for a in fight.attacks if a.result is AttackResult.HIT and not a.closed and fight.book.guards)
    return [card_facts.RoundAttacks(reports, (*coming, *landed))]


def standing(fight: PrerollFight, fighter: Fighter, panel: Panel) -> list[Fact]:
    hints = [Hint(fighter.id, tip) for tip in _tips(fight, fighter, panel)]
    if fighter.is_gm_enemy:
        return [*_readiness(fight, [fighter], every=True), *hints]
    facts: list[Fact] = [_own_health(fight, fighter), *effect_views(fighter)]
    if panel is not Panel.REACT and not fighter.acted:
        facts += worn_off(fighter)
    if fighter.bystander or blocking_effect(fighter) or not fight.round or panel is Panel.REACT:
        return [*facts, *hints]
    own = _own_roll(fight, fighter, TurnAdvice.NONE)
    return [own, *_goals(fight, fighter), *_other_tables(fight, fighter), *facts, *hints]


def _tips(fight: PrerollFight, fighter: Fighter, panel: Panel) -> Iterator[Tip]:
    """Yield a panel's tips, which mention only what its menus offer."""

    def offered(*keys: str) -> bool:
        return has_offer(choices.menus(fight, fighter, panel, ""), *keys)

    if fighter.is_gm_enemy:
        yield Tip.ENEMY_ACT if panel is Panel.ACT else Tip.ENEMY_REACT
        yield from [Tip.EXTRA_ATTACK] if offered() else []
        return
    if not fighter.up:
        yield Tip.UNCONSCIOUS if offered() or guards.can_save_self(fight, fighter, Allowance(fight)) else Tip.DOWN
    if fighter.bystander or blocking_effect(fighter):
        yield Tip.BYSTANDER if fighter.bystander else Tip.BARRED
    elif not fight.book.guards and (panel is Panel.REACT or not fight.round):
        yield Tip.NO_REACTIONS
    elif not fight.round:
        yield from [Tip.PASSIVES] if offered("wards", "covers") else []
        yield from [Tip.READY, Tip.DEFEND, Tip.WARD] if offered(*_READYING) else []
    elif panel is Panel.REACT:
        yield from [Tip.REACT_COSTS] if offered() else [] if fighter.points else [Tip.NO_POINT]
        yield from [Tip.DEFEND, Tip.WARD] if fighter.up and offered(*_READYING, "guard") else []
        yield from [Tip.READY] if offered(*_READYING) else []
    elif fighter.reached or allowed(action_checks.require_turn, fight, fighter):
        yield from [Tip.MISS] if fighter.up and _advice(fight, fighter) is TurnAdvice.GUARD else []
        yield from [Tip.ACTION_GUARDS] if fighter.up and offered("guard") else []
    elif fighter.up and offered("guard"):
        yield from (Tip.BEFORE_TURN, Tip.ACTION_GUARDS)
    elif fighter.up and not fighter.away and allowed(resources.require_action, fight, fighter, early=True):
        yield Tip.WAIT
