"""A character's action on a table: Attack, Heal, or any other of the rulebook's."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Event, gauge_of
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK, DEFENCE, ON_ROLLER, Table
from bot.rules.core.state import Side
from bot.rules.moves.actions import action_named
from bot.rules.outcomes import effects
from bot.rules.outcomes.facts import Did, Sum, Upshot
from bot.rules.parsing.names import fold
from bot.rules.preroll import budget, rows, rulebook, sums, targets
from bot.rules.preroll.events import Healed, Met, Struck, Used, Verdict
from bot.rules.preroll.rows import Throw
from bot.rules.preroll.state import Fighter, How, PrerollFight, Using


def key_of(fight: PrerollFight, typed: str) -> str:
    return (
        typed
        if typed in rulebook.actions(fight)
        else fold(action_named(targets.named_actions(fight, None), typed).name)
    )


def table_for(fight: PrerollFight, fighter: Fighter, key: str) -> Table:
    if (table := rulebook.action(fight, fighter, key)) is not None:
        return table
    if not (alike := rulebook.named(fight, key)):
        raise Refusal("no_heal_table", book=fight.book.name)
    roles = [fight.book.roles[role].name for table in alike for role in table.only]
    raise Refusal("not_their_role", who=fighter, action=alike[0].name, roles=roles)


def take(
    play: Play[PrerollFight],
    fighter: Fighter,
    key: str,
    ref: targets.Targets,
    kind: str | None,
    fixed: int | None = None,
) -> None:
    fight = play.fight
    budget.require_character(fighter)
    table = table_for(fight, fighter, key)
    budget.require_usable(fight, fighter, table)
    perform(
        play, replace(deed_of(fight, fighter, table, targets.chosen(play, fighter, table, ref)), type=kind, fixed=fixed)
    )


def deed_of(fight: PrerollFight, fighter: Fighter, table: Table, chosen: Sequence[Fighter]) -> Using:
    return Using(
        by=fighter.id,
        table=table.key,
        targets=tuple([target.id for target in chosen]),
        own=sums.of_character(fight, fighter, table.stat),
        against=fighter.cast.against if fighter.cast else None,
        type=fighter.type,
        free=table.free,
    )


def throws(fight: PrerollFight, table: Table, deed: Using) -> list[Throw]:
    roller, key, found = fight.get(deed.by), (deed.by, -deed.nth) if deed.nth else (deed.by,), []
    for target in map(fight.get, deed.targets or [deed.by]):
        against = sums.opposing(fight, target, deed.against, key) if table.opposed else None
        row = rows.row_of(table, deed.own, against)
        found.append(Throw(table, row, roller, target, deed.own.total, key, deed.type, deed.fixed, against))
    return found


def perform(play: Play[PrerollFight], deed: Using) -> None:
    fight, roller = play.fight, play.fight.get(deed.by)
    table = table_for(fight, roller, deed.table)
    fight.ledger.append(deed)
    enemy = roller.side is Side.ENEMIES
    if not enemy:
        budget.spend_use(fight, roller, table)
    if deed.fumble:  # under advance:action the turn still waits for its emote
        roller.acted, roller.fumbled, roller.used = True, True, deed.own.total
    elif not deed.free:
        budget.pay(play, roller, How.ACTION, deed.own.total)
    first = fight.get(deed.targets[0]) if deed.targets else roller
    health, was_up = first.health, first.up
    met, own = resolve(play, table, deed)
    touched = [each.who for told in (*[m.upshots for m in met], own) for each in told if each.amount is not None]
    event: Event
    if enemy or not table.teraths:  # only this event can keep an enemy's numbers secret
        event = used(fight, table, deed, met, own, budget.uses_left(roller, table))
    elif table.key == ATTACK:
        event = struck(deed, met[0], own, fells=not first.up)
    else:
        event, touched = _healed(fight, deed, first, (*met[0].upshots, *own), health, was_up=was_up), []
    play.conclude(
        event, *(deed.targets if len(deed.targets) == 1 else ()), *([roller.id] if roller.id in touched else [])
    )
    if touched:
        play.show_health(*map(fight.get, touched))


def resolve(play: Play[PrerollFight], table: Table, deed: Using) -> tuple[list[Met], list[Upshot]]:
    """What it does to each target, and then, once, to the roller: the worst of what they have met."""
    fight, met = play.fight, []
    made = throws(fight, table, deed)
    blows = [rows.blow(fight, throw) for throw in made]
    worst = max(made, key=lambda throw: (cost(fight, throw), throw.row.has(ON_ROLLER))) if len(made) > 1 else made[0]
    backlash, roller = rows.backlash(fight, worst), worst.roller
    ended = rows.use_up(fight, worst, deals=any(blow and blow.deals for blow in blows)) if roller.borne else []
    for throw, blow in zip(made, blows, strict=True):
        against, target = throw.against, throw.target
        spent = effects.use_roll(fight, target, DEFENCE) if against and not against.fixed else []
        upshots = (*rows.hurt(play, target, blow, roller), *rows.on_target(play, throw), *spent)
        total = against.total if against else None
        met.append(Met(target.id, total, against, throw.row.note, upshots, rows.verdict(throw.row)))
    return met, [*rows.hurt(play, roller, backlash, None), *ended, *rows.on_roller(play, worst)]


def cost(fight: PrerollFight, throw: Throw) -> int:
    """The damage that it would do to the roller."""
    backlash = rows.backlash(fight, throw)
    return backlash.amount + backlash.absorbed if backlash else 0


def used(fight: PrerollFight, table: Table, deed: Using, met: list[Met], own: list[Upshot], left: int | None) -> Used:
    enemy = fight.get(deed.by).side is Side.ENEMIES
    return Used(
        by=deed.by,
        action=table.name,
        code=rulebook.code_of(fight, table.key),
        targets=deed.targets,
        everyone=table.everyone,
        own=(Sum(deed.own.total) if enemy else deed.own) if table.rolls else None,
        met=tuple(met),
        upshots=tuple(own),
        fumble=deed.fumble,
        free=deed.free and not enemy,
        left=None if enemy else left,
    )


def struck(deed: Using, met: Met, own: list[Upshot], *, fells: bool) -> Struck:
    hit, roll = met.verdict is not Verdict.MISS, deed.own
    return Struck(
        attacker=deed.by,
        target=met.target,
        roll=roll.face,
        bonus=roll.bonus,
        given=roll.given,
        verdict=met.verdict,
        damage=met.upshots[0].damage if hit else None,
        fells=fells,
        upshots=(*met.upshots[1:], *own),
    )


def _healed(
    fight: PrerollFight, deed: Using, patient: Fighter, upshots: tuple[Upshot, ...], health: int, *, was_up: bool
) -> Healed:
    roll: Sum = deed.own
    return Healed(
        healer=deed.by,
        patient=patient.id,
        how=How.ACTION,
        roll=roll.face,
        bonus=roll.bonus,
        needed=rulebook.lowest_heal(fight.settings),
        points_left=fight.get(deed.by).points,
        health_before=health,
        was_up=was_up,
        after=gauge_of(patient) if any(each.did is Did.HEAL for each in upshots) else None,
        upshots=tuple(each for each in upshots if each.did is not Did.HEAL),
    )
