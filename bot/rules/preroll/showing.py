"""What cards, panels and the status say under the pre-roll rules."""

from collections.abc import Sequence

from bot.rules.health import gauge
from bot.rules.model import Result
from bot.rules.preroll import landing, sums, telling
from bot.rules.preroll.model import EnemyAttack, Fighter, PrerollFight
from bot.rules.recruit import Side
from bot.rules.ruleset import Panel
from bot.rules.wording import GIVEN, Line, counted, listed, secret


def badges(fight: PrerollFight, fighter: Fighter) -> list[str]:
    if fighter.side is Side.ENEMIES:
        return [secret(f"hunts {fight.roster[fighter.target]}")] if fighter.target in fight.roster else []
    found = [f"🛡{fighter.points}"]
    if fighter.roll is not None:
        found.append(f"🎲{fighter.roll}{' used' if fighter.acted else ''}")
    found += [f"ready to {r.manner} {fight.roster[r.target]}" for r in fight.readied if r.by == fighter.id]
    if fighter.wards and fight.round <= 1:
        found.append(f"wards {listed(fight.roster[warded] for warded in fighter.wards)}")
    if fighter.covers is not None:
        found.append(f"guards {fight.roster[fighter.covers]}")
    return found


def briefing(fight: PrerollFight, holders: Sequence[Fighter]) -> list[Line]:
    if fight.turn is Side.PLAYERS:
        return [_part(fight, holder) for holder in holders]
    if holders and holders[0].side is Side.PLAYERS:
        return _character_card(fight, holders[0])
    attackers = {member.id for member in fight.members(fight.turn)}
    attacks = [a for a in fight.attacks if a.attacker in attackers and a.result in (Result.HIT, Result.MISS)]
    hurt = {attack.taken_by: fight.get(attack.taken_by) for attack in attacks if attack.damage}.values()
    lines = [telling.attack_line(fight, attack) for attack in attacks] or [Line(detail="No attack this round.")]
    return lines + [Line(detail=f"{victim}: {gauge(fight, victim)}", private=victim.hidden) for victim in hurt]


def _part(fight: PrerollFight, fighter: Fighter) -> Line:
    """One character's line on a shared card."""
    roll = "" if fighter.roll is None else f"{fighter.roll}: {telling.meaning(fight, fighter.roll)} · "
    hits = [fight.get(a.attacker) for a in fight.attacks if a.taken_by == fighter.id and a.result is Result.HIT]
    struck = f" · hit by {listed(hits, 3)}" if hits else ""
    return Line(str(fighter), f"{roll}{gauge(fight, fighter)} 🛡{fighter.points}{struck}")


def _character_card(fight: PrerollFight, fighter: Fighter) -> list[Line]:
    attacks = [a for a in fight.attacks if fighter.id in (a.target, a.taken_by) and a.result is not Result.CANCELLED]
    return [_roll(fight, fighter), _vitals(fight, fighter), *(_felt(fight, fighter, attack) for attack in attacks)]


def _roll(fight: PrerollFight, fighter: Fighter) -> Line:
    if fighter.roll is None:
        return Line(detail="No roll until the next round." if fight.round else "No action until round 1.")
    given = GIVEN if fighter.given else ""
    if fighter.acted:
        return Line(f"You rolled {fighter.roll}{given},", "and have used your action.", "🎲")
    hint = "" if sums.hits(fight.settings, fighter.roll) else "Write it and press Done, or guard with Act."
    return Line(f"You rolled {fighter.roll}{given}: {telling.meaning(fight, fighter.roll)}.", hint, "🎲")


def _vitals(fight: PrerollFight, fighter: Fighter) -> Line:
    return Line(detail=f"{gauge(fight, fighter)} · 🛡 {counted(fighter.points, 'Defense Point')}")


def _felt(fight: PrerollFight, fighter: Fighter, attack: EnemyAttack) -> Line:
    """An attack as its victim needs to write it."""
    attacker, verdict = fight.get(attack.attacker), telling.verdict(fight, attack)
    if attack.result is Result.INCOMING and not landing.can_strike(fight, attack):
        return Line(detail=f"{attacker} is out, so attack {attack.number} on you will not land.", icon="🚫")
    whom = "you" if attack.taken_by == fighter.id else f"{fight.get(attack.taken_by)}, who defends you,"
    verb, found, damage = verdict.partition(" for ")
    text = f"{attacker} {verb} {whom}{found}{damage}".removesuffix(",")
    return Line(
        detail=f"{text} (attack {attack.number}: {telling.arithmetic(fight, attack)}).", icon="🩸" if found else "💨"
    )


def scene(fight: PrerollFight) -> list[Line]:
    lines = [telling.attack_line(fight, attack) for attack in fight.attacks if landing.threatens(fight, attack)]
    return [Line("Open attacks"), *lines] if lines else []


def standing(fight: PrerollFight, fighter: Fighter, panel: Panel) -> list[Line]:
    if fighter.side is Side.ENEMIES:
        return [Line(detail="Its pre-rolled attacks land by themselves. Here you can add an extra one.")]
    lines = [_vitals(fight, fighter)]
    if not fighter.up:
        lines.append(Line(detail="You are unconscious: you can only block a hit on you, if that leaves you standing."))
    if not fight.round:
        return [*lines, Line(detail="Passive guards are free. A readied one costs your Defense Point when it fires.")]
    if panel is Panel.REACT:
        cost = "Reacting costs your Defense Point. It does not come back this fight; you keep your action."
        return [*lines, Line(detail=cost if fighter.points else "Reacting costs a Defense Point, and you have none.")]
    if not fighter.reached and not fighter.acted:
        lines.append(Line(detail="Until your turn, your action can only defend or ward."))
    return [_roll(fight, fighter), *lines]
