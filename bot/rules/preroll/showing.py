"""What cards, panels and the status say under the pre-roll rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.rules.health import gauge
from bot.rules.model import Result
from bot.rules.preroll import landing, sums, telling
from bot.rules.preroll.model import NATURAL_20, EnemyAttack, Fighter, How, Manner, PrerollFight
from bot.rules.recruit import Side
from bot.rules.ruleset import Panel
from bot.rules.wording import GIVEN, Line, counted, listed, secret


def badges(fight: PrerollFight, fighter: Fighter) -> list[str]:
    if fighter.side is Side.ENEMIES:
        return [secret(f"hunts {fight.roster[fighter.target]}")] if fighter.target in fight.roster else []
    found = [f"🛡️{fighter.points}"]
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
    return _narration(fight, attacks) or [Line(detail="No attack this round.")]


def _narration(fight: PrerollFight, attacks: Sequence[EnemyAttack]) -> list[Line]:
    """What the GM writes from: who was hit, and by whom. The roll list has the plain dice."""
    hits, misses = defaultdict[int, list[str]](list), []
    for attack in attacks:
        attacker = fight.get(attack.attacker)
        guarded = f", on a {telling.arithmetic(fight, attack)}" if attack.guards else ""
        if attack.result is Result.HIT:
            instead = f" in {fight.get(attack.target)}'s place" if attack.taken_by != attack.target else ""
            hits[attack.taken_by].append(f"{attacker} for {telling.harm(fight, attack)}{instead}{guarded}")
        else:
            misses.append(f"{attacker} → {fight.get(attack.taken_by)}{guarded}")
    lines = [
        Line(str(victim), f"is hit by {'; '.join(hits[victim.id])}. {gauge(fight, victim)}", "🩸")
        for victim in map(fight.get, hits)
    ]
    return lines + ([Line("Missed:", "; ".join(misses), "💨")] if misses else [])


def _part(fight: PrerollFight, fighter: Fighter) -> Line:
    """One character's line on a shared card."""
    roll = "" if fighter.roll is None else f"{fighter.roll}: {telling.meaning(fight, fighter.roll)} · "
    hits = [fight.get(a.attacker) for a in fight.attacks if a.taken_by == fighter.id and a.result is Result.HIT]
    struck = f" · hit by {listed(hits, 3)}" if hits else ""
    return Line(str(fighter), f"{roll}{gauge(fight, fighter)} 🛡️{fighter.points}{struck}")


def _character_card(fight: PrerollFight, fighter: Fighter) -> list[Line]:
    attacks = [a for a in fight.attacks if fighter.id in (a.target, a.taken_by) and a.result is not Result.CANCELLED]
    lines = [_roll(fight, fighter), _vitals(fight, fighter), *(_felt(fight, fighter, attack) for attack in attacks)]
    if fighter.points and any(a.taken_by == fighter.id and _can_be_halved(fight, a) for a in attacks):
        lines.append(Line(detail="React can still halve that roll, for your Defense Point."))
    return lines


def _can_be_halved(fight: PrerollFight, attack: EnemyAttack) -> bool:
    blockable = attack.roll != NATURAL_20 and landing.room_for(attack, Manner.WARD, How.POINT) is None
    return blockable and landing.threatens(fight, attack)


def _roll(fight: PrerollFight, fighter: Fighter, *, hint: bool = True) -> Line:
    if fighter.roll is None:
        return Line(detail="No roll until the next round." if fight.round else "No action until round 1.")
    given = GIVEN if fighter.given else ""
    if fighter.acted:
        return Line(f"You rolled {fighter.roll}{given},", "and have used your action.", "🎲")
    if not sums.hits(fight.settings, fighter.roll):
        advice = "Write it and press Done, or guard with Act."
    elif any(enemy.up and not enemy.hidden for enemy in fight.side(Side.ENEMIES)):
        advice = "Pick a target, write it, then press Done."
    else:
        advice = "No enemy stands: press Act, or Done."
    return Line(f"You rolled {fighter.roll}{given}: {telling.meaning(fight, fighter.roll)}.", advice * hint, "🎲")


def _vitals(fight: PrerollFight, fighter: Fighter) -> Line:
    return Line(detail=f"{gauge(fight, fighter)} · 🛡️ {counted(fighter.points, 'Defense Point')}")


def _felt(fight: PrerollFight, fighter: Fighter, attack: EnemyAttack) -> Line:
    """An attack as its victim needs to write it."""
    attacker, verdict = fight.get(attack.attacker), telling.verdict(fight, attack)
    if attack.result is Result.INCOMING and not landing.can_strike(fight, attack):
        return Line(detail=f"{attacker} is out, so attack {attack.number} on you will not land.", icon="🚫")
    verb, hit, damage = verdict.partition(" for ")
    if attack.taken_by != fighter.id:
        whom = f"{fight.get(attack.taken_by)} in your place"
    else:
        whom = "you" if attack.target == fighter.id else f"you in {fight.get(attack.target)}'s place"
    text = f"{attacker} {verb} {whom}{hit}{damage} · attack {attack.number}, rolled {telling.arithmetic(fight, attack)}"
    return Line(detail=text, icon="🩸" if hit else "💨")


def scene(fight: PrerollFight) -> list[Line]:
    """The open attacks. The others keep only their entry for game chat."""
    lines = [Line("Open attacks")] if any(landing.threatens(fight, attack) for attack in fight.attacks) else []
    for attack in fight.attacks:
        line = telling.attack_line(fight, attack)
        if attack.result is Result.INCOMING and not landing.can_strike(fight, attack):
            line = replace(line, chat=f"{fight.get(attack.attacker)} > {fight.get(attack.taken_by)}: will not land")
        lines.append(line if landing.threatens(fight, attack) else Line(chat=line.chat, attack=line.attack))
    return lines


def standing(fight: PrerollFight, fighter: Fighter, panel: Panel) -> list[Line]:
    if fighter.side is Side.ENEMIES:
        extra = "Its pre-rolled attacks land by themselves. During a round you can add an extra one here."
        return [Line(detail=extra if panel is Panel.ACT else "Enemies do not react under these rules.")]
    lines = [_vitals(fight, fighter)]
    if not fighter.up:
        lines.append(Line(detail="You are unconscious: you can only block a hit on you, if that leaves you standing."))
    if not fight.round:
        return [*lines, Line(detail="Passive guards are free. A readied one costs your Defense Point when it fires.")]
    if panel is Panel.REACT:
        cost = "Reacting costs your Defense Point. It does not come back this fight; you keep your action."
        return [*lines, Line(detail=cost if fighter.points else "Reacting costs a Defense Point, and you have none.")]
    if fighter.up and not fighter.reached and not fighter.acted:
        lines.append(Line(detail="Until your turn, your action can only defend or ward."))
    return [_roll(fight, fighter, hint=False), *lines]
