"""The facts for cards, panels and the board under the pre-roll rules."""

from collections.abc import Sequence

from bot.rules.core.choices import Panel
from bot.rules.core.errors import allowed
from bot.rules.core.facts import Fact, gauge_of
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.state import Result, Side
from bot.rules.preroll import budget, enemy_attacks, guards, rulebook
from bot.rules.preroll.events import (
    Advice,
    CanBlock,
    Felt,
    Hint,
    Hunts,
    Narration,
    OwnHealth,
    OwnRoll,
    Part,
    Purse,
    Rolled,
    RoundAttacks,
    Stance,
    Tip,
    UnusedHits,
)
from bot.rules.preroll.round import rolled
from bot.rules.preroll.state import EnemyAttack, Fighter, Guard, How, Manner, PrerollFight


def badges(fight: PrerollFight, fighter: Fighter) -> list[Fact]:
    if fighter.side is Side.ENEMIES:
        return [Hunts(fighter.id, fighter.target)] if fighter.target in fight.roster else []
    verdict = rulebook.verdict(fight.settings, fighter.roll or 0)
    found: list[Fact] = [Purse(fighter.id, fighter.points, fighter.roll, verdict, fighter.acted)]
    found += [Stance(How.READY, each.manner, (each.target,)) for each in fight.readied if each.by == fighter.id]
    if fight.round <= 1 and (warded := tuple(who for who in fighter.wards if who in fight.roster)):
        found.append(Stance(How.PASSIVE, Manner.WARD, warded))
    if fighter.covers in fight.roster:
        found.append(Stance(How.PASSIVE, Manner.DEFEND, (fighter.covers,)))
    return found


def briefing(fight: PrerollFight, holders: Sequence[Fighter]) -> list[Fact]:
    if fight.turn is Side.PLAYERS:
        return [_part(fight, holder) for holder in holders]
    if holders and holders[0].side is Side.PLAYERS:
        return _character_card(fight, holders[0])
    attackers = {member.id for member in fight.members(fight.turn)}
    attacks = [attack for attack in fight.attacks if attack.attacker in attackers and attack.landed]
    victims = dict.fromkeys(attack.taken_by for attack in attacks if attack.result is Result.HIT)
    reports = tuple(enemy_attacks.report(fight, attack) for attack in attacks)
    return [Narration(reports, tuple(gauge_of(fight.get(victim)) for victim in victims))]


def _roll(fight: PrerollFight, fighter: Fighter) -> Rolled | None:
    return None if fighter.roll is None else rolled(fight, fighter, fighter.roll)


def _part(fight: PrerollFight, fighter: Fighter) -> Part:
    hit_by = tuple(a.attacker for a in fight.attacks if a.taken_by == fighter.id and a.result is Result.HIT)
    return Part(gauge_of(fighter), fighter.points, _roll(fight, fighter), hit_by)


def own_turn(fight: PrerollFight, fighter: Fighter, advice: Advice = Advice.NONE) -> list[Fact]:
    attacks = [a for a in fight.attacks if fighter.id in (a.target, a.taken_by) and a.result is not Result.CANCELLED]
    return [
        OwnRoll(_roll(fight, fighter), fighter.acted, advice),
        OwnHealth(gauge_of(fighter), fighter.points),
        *(Felt(fighter.id, enemy_attacks.report(fight, attack)) for attack in attacks),
    ]


def _character_card(fight: PrerollFight, fighter: Fighter) -> list[Fact]:
    facts, past = own_turn(fight, fighter, _advice(fight, fighter)), Hindsight(fight)
    if fighter.points and any(a.taken_by == fighter.id and _can_be_halved(fight, a, past) for a in fight.attacks):
        facts.append(Hint(Tip.CAN_HALVE))
    return facts


def _advice(fight: PrerollFight, fighter: Fighter) -> Advice:
    if not rulebook.hits(fight.settings, fighter.roll or 0):
        return Advice.MISS
    return Advice.PICK if _enemy_stands(fight) else Advice.NO_ENEMY


def _enemy_stands(fight: PrerollFight) -> bool:
    return any(enemy.up for enemy in fight.in_play(Side.ENEMIES))


def _can_be_halved(fight: PrerollFight, attack: EnemyAttack, past: Hindsight) -> bool:
    """To some purpose: with the point it misses, and its victim is the better for that."""
    point = Guard(attack.taken_by, Manner.WARD, How.POINT)
    turned = not rulebook.hits(fight.settings, rulebook.final_roll(attack, (*attack.guards, point)))
    possible = turned and allowed(guards.require_possible, fight, attack, point, past)
    return possible and guards.is_worth_guarding(fight, attack, past)


def loose_ends(fight: PrerollFight) -> list[Fact]:
    characters = [fighter for fighter in fight.in_play(Side.PLAYERS) if not fighter.away]
    unspent = [c for c in characters if allowed(budget.turn_roll, fight, c)] if _enemy_stands(fight) else []
    unused, past = tuple(c.id for c in unspent if rulebook.hits(fight.settings, c.roll or 0)), Hindsight(fight)
    return [UnusedHits(unused), CanBlock(tuple(c.id for c in characters if guards.can_save_self(fight, c, past)))]


def scene(fight: PrerollFight) -> list[Fact]:
    reports = tuple(enemy_attacks.report(fight, attack) for attack in fight.attacks)
    return [RoundAttacks(reports, tuple(a.number for a in fight.attacks if enemy_attacks.threatens(fight, a)))]


def standing(fight: PrerollFight, fighter: Fighter, panel: Panel) -> list[Fact]:
    if fighter.side is Side.ENEMIES:
        return [Hint(Tip.ENEMY_ACT if panel is Panel.ACT else Tip.ENEMY_REACT)]
    facts: list[Fact] = [OwnHealth(gauge_of(fighter), fighter.points)]
    if not fighter.up:
        facts.append(Hint(Tip.UNCONSCIOUS))
    if not fight.round:
        return [*facts, Hint(Tip.BEFORE_ROUND_1)]
    if panel is Panel.REACT:
        return [*facts, Hint(Tip.REACT_COSTS if fighter.points else Tip.NO_POINT)]
    if fighter.up and not fighter.reached and not fighter.acted:
        facts.append(Hint(Tip.BEFORE_TURN))
    elif allowed(budget.turn_roll, fight, fighter) and _advice(fight, fighter) is Advice.MISS:
        facts.append(Hint(Tip.MISS))
    return [OwnRoll(_roll(fight, fighter), fighter.acted, Advice.NONE), *facts]
