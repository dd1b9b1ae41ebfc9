"""What a table's row does: to the target, and to the roller."""

from msgspec import Struct

from bot.rules.core.effects import Effect
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ON_ALLY, ON_OPPONENT, ON_ROLLER, Base, Kind, Row, Table, Verb
from bot.rules.core.state import Healing, Side
from bot.rules.outcomes import effects, luck, wounds
from bot.rules.outcomes.facts import Damage, Did, Sum, Upshot, bearing
from bot.rules.outcomes.luck import Key
from bot.rules.preroll import sums
from bot.rules.preroll.events import Verdict
from bot.rules.preroll.state import Fighter, PrerollFight

_DEALING, _TAKING = (Verb.DEAL, Verb.DEFEAT), (Verb.TAKE,)
_BESIDES_DAMAGE = ON_ALLY | {Verb.INFLICT}
_GOOD = ON_OPPONENT | ON_ALLY


class Throw(Struct, frozen=True):
    """One roll on a table, as it meets one target. With no target, that is the roller."""

    table: Table
    row: Row
    roller: Fighter
    target: Fighter
    total: int
    key: Key
    type: str | None = None  # of the attacker's damage
    fixed: int | None = None  # the GM's number for it
    against: Sum | None = None

    @property
    def defends(self) -> bool:
        return self.table.kind is Kind.DEFENCE


def row_of(table: Table, own: Sum, against: Sum | None) -> Row:
    if against is None:
        return table.row_for(own.total, own.natural)
    return table.row_for(own.total - against.total, own.natural, against.natural)


def verdict(row: Row) -> Verdict:
    """For whoever rolls it as their action."""
    if not row.has(_GOOD):
        return Verdict.OTHER if row.has((Verb.REGAIN, Verb.GAIN)) else Verdict.MISS
    return Verdict.CRITICAL if row.natural is not None else Verdict.HIT


def amount(fight: PrerollFight, throw: Throw, verb: Verb) -> int:
    """All that the row has for this verb. Its `damage` is the opponent's in a `take`, and else the roller's."""
    found = 0
    for outcome in throw.row.outcomes:
        if outcome.verb is verb and (wanted := outcome.amount):
            base = throw.total if wanted.base is Base.ROLL else 0
            if wanted.base is Base.DAMAGE:
                dice = sums.damage_of(fight, throw.target if verb is Verb.TAKE else throw.roller)
                base = luck.rolled(fight, (*throw.key, "damage"), dice)
            found += max(0, base * wanted.times + luck.rolled(fight, throw.key, wanted.dice))
    return found


def _dealt(fight: PrerollFight, throw: Throw, verb: Verb, dealer: Fighter, victim: Fighter, kind: str | None) -> Damage:
    return wounds.damage(
        amount(fight, throw, verb),
        victim,
        kind=kind,
        deals=sums.deals(fight, dealer, acting=not throw.defends),
        takes=sums.takes(fight, victim),
        crit=fight.settings.crit if throw.row.outcomes[0].critical else None,
    )


def _set_by_gm(number: int, victim: Fighter) -> Damage:
    return wounds.shielded(Damage(amount=number, fixed=True, base=number), victim)


def blow(fight: PrerollFight, throw: Throw) -> Damage | None:
    """The damage to the target, if there is any."""
    row, target = throw.row, throw.target
    if throw.fixed is not None and not throw.defends and row.has(ON_OPPONENT):
        return _set_by_gm(throw.fixed, target)
    if not row.has(_DEALING):
        return None
    if row.has((Verb.DEFEAT,)):
        return wounds.defeat(target)
    return _dealt(fight, throw, Verb.DEAL, throw.roller, target, throw.roller.type if throw.defends else throw.type)


def backlash(fight: PrerollFight, throw: Throw) -> Damage | None:
    """The damage to the roller: the enemy's blow on a Defence table, and on any other a mishap."""
    roller = throw.roller
    if throw.fixed is not None and throw.defends and throw.row.has((Verb.TAKE, Verb.GAIN)):
        return _set_by_gm(throw.fixed, roller)
    if not throw.row.has(_TAKING):
        return None
    if throw.defends:
        return _dealt(fight, throw, Verb.TAKE, throw.target, roller, throw.type)
    return wounds.damage(amount(fight, throw, Verb.TAKE), roller, traits=False, takes=sums.takes(fight, roller))


def hurt(
    play: Play[PrerollFight], victim: Fighter, damage: Damage | None, by: Fighter | None, attack: int | None = None
) -> list[Upshot]:
    if damage is None:
        return []
    upshots = wounds.hurt(play, victim, damage, by.id if by else None, attack)
    return upshots + effects.use_blow(play.fight, victim) if damage.takes else upshots


def use_up(fight: PrerollFight, throw: Throw, *, deals: bool) -> list[Upshot]:
    """End the roller's effects that lasted for this roll."""
    if not (throw.roller.borne and throw.table.rolls):
        return []
    return effects.use_roll(fight, throw.roller, throw.table.stat, deals=deals)


def _effects(fight: PrerollFight, row: Row, *verbs: Verb) -> list[Effect]:
    return [fight.book.effects[each.effect] for each in row.outcomes if each.verb in verbs and each.effect is not None]


def _healing(fight: PrerollFight, throw: Throw, verb: Verb, patient: Fighter) -> Healing:
    """Under Terath's system a character who is healed from 0 wakes only as their turn starts."""
    healed, wakes = amount(fight, throw, verb), not fight.book.on_terath or patient.side is Side.ENEMIES
    return Healing(
        patient.id, healed, if_unconscious=healed, wakes=wakes, by=throw.roller.id if verb is Verb.HEAL else None
    )


def on_target(play: Play[PrerollFight], throw: Throw) -> list[Upshot]:
    """All but the damage."""
    fight, row, target = play.fight, throw.row, throw.target
    if not (row.has(_BESIDES_DAMAGE) or throw.roller.sheet.inflicts):
        return []
    upshots = wounds.heal(play, _healing(fight, throw, Verb.HEAL, target)) if row.has((Verb.HEAL,)) else []
    if target.health:
        upshots += [
            effects.put(fight, target, each, throw.roller, granted=True) for each in _effects(fight, row, Verb.GRANT)
        ]
    return upshots + [effects.put(fight, target, each, throw.roller) for each in inflicted(fight, throw)]


def inflicted(fight: PrerollFight, throw: Throw) -> list[Effect]:
    own = throw.roller.sheet.inflicts
    found = _effects(fight, throw.row, Verb.INFLICT)
    return [*found, own] if own and own not in found and throw.row.has(ON_OPPONENT) else found


def on_roller(play: Play[PrerollFight], throw: Throw) -> list[Upshot]:
    """All but the damage."""
    fight, roller = play.fight, throw.roller
    if not throw.row.has(ON_ROLLER):
        return []
    regains = throw.row.has((Verb.REGAIN,))
    upshots = wounds.heal(play, _healing(fight, throw, Verb.REGAIN, roller)) if regains else []
    return upshots + [
        effects.put(fight, roller, each, throw.target if throw.defends else None) for each in gained(fight, throw)
    ]


def gained(fight: PrerollFight, throw: Throw) -> list[Effect]:
    """On a Defence table, with what the enemy's hit brings. A row that only rewards the roller brings nothing."""
    found = _effects(fight, throw.row, Verb.GAIN)
    brought = throw.target.sheet.inflicts if throw.defends else None
    if brought and brought not in found and (throw.row.has(_TAKING) or not all(each.is_boon for each in found)):
        found.append(brought)
    return found


def foreseen(fight: PrerollFight, throw: Throw) -> tuple[list[Upshot], list[Upshot]]:
    """What `on_target` and `on_roller` would do, short of healing a target."""

    def gains(bearer: Fighter, new: list[Effect]) -> list[Upshot]:
        return [Upshot(who=bearer.id, did=Did.GAIN, effect=bearing(bearer.id, effects.fresh(each))) for each in new]

    roller, regained = throw.roller, amount(fight, throw, Verb.REGAIN)
    healed = [Upshot(who=roller.id, did=Did.HEAL, amount=regained)] if regained else []
    given = [*_effects(fight, throw.row, Verb.GRANT), *inflicted(fight, throw)]
    return gains(throw.target, given), [*healed, *gains(roller, gained(fight, throw))]


def foreseen_harm(who: int, damage: Damage, by: int | None) -> Upshot:
    return Upshot(who=who, did=Did.HARM, by=by, amount=damage.amount, damage=damage)
