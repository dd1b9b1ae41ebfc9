"""What cards, panels and the status say under the d20 rules."""

from collections.abc import Sequence

from bot.rules.d20 import budget, charts, dying, effects, initiative, reacting, sheet, sums
from bot.rules.d20.damage import out
from bot.rules.d20.model import Creature, D20Fight, Swing
from bot.rules.errors import allowed
from bot.rules.health import gauge, veil, veiled
from bot.rules.model import Result
from bot.rules.recruit import Side
from bot.rules.ruleset import Panel
from bot.rules.wording import Line, counted, listed, modifier, number, secret

_MOST_HITS = 8


def _ac(fight: D20Fight, creature: Creature) -> str:
    return f"AC {number(sums.armour(fight, creature))}"


def now_ac(fight: D20Fight, creatures: Sequence[Creature]) -> str:
    each = [_ac(fight, c) + (f" for {c}" if creatures[1:] else "") for c in creatures]
    text = f"Now {listed(each, 6)}."
    return secret(text) if any(veiled(fight, creature) for creature in creatures) else text


def _marks(creature: Creature) -> list[str]:
    """Its conditions and lasting rows."""
    marks = []
    for condition, affliction in creature.conditions.items():
        penalty = f" {modifier(-affliction.penalty)}" if affliction.penalty else ""
        turns = f" ({counted(affliction.turns, 'turn')})" if affliction.turns and not affliction.knocked else ""
        marks.append(f"{condition}{penalty}{turns}")
    return marks + [row.key for row in effects.rows_on(creature)] + [charts.WALL.key] * (creature.wall is not None)


def badges(fight: D20Fight, creature: Creature) -> list[str]:
    if out(creature):
        return []
    tally = [dying.tally(creature)] if dying.dying(creature) else []
    return [veil(fight, creature, _ac(fight, creature)), *tally, *_marks(creature)]


def _vitals(fight: D20Fight, creature: Creature) -> str:
    return " · ".join([gauge(fight, creature) + veil(fight, creature, f" · {_ac(fight, creature)}"), *_marks(creature)])


def _to_spend(fight: D20Fight, creature: Creature) -> Line:
    if dying.dying(creature):
        rule = f"{dying.NEEDS} or more is a success; {dying.DECIDES} of either decide it."
        return Line(f"Dying: {dying.tally(creature)}.", rule, "🕯️")
    if out(creature):
        return Line(detail="Out of the fight.")
    if not fight.round:
        return Line(detail="No action until round 1.")
    several = creature.attacks > 1 and not creature.budget.strikes and budget.strikes_left(creature)
    attacks = veil(fight, creature, f" The Major action makes {creature.attacks} attacks.") if several else ""
    if creature.budget.forfeit:
        return Line(detail="This round's turn was lost to being stunned. React still works.", icon="⏳")
    left = budget.left(creature)
    if creature.budget.strikes and budget.strikes_left(creature):
        left[0] = veil(fight, creature, left[0], "more attacks")
    return Line("Left:", f"{listed(left) or 'nothing this round'}.{attacks}", "⏳")


def _felt(fight: D20Fight, creature: Creature, swing: Swing) -> Line:
    """An attack as its target needs to write it."""
    attacker = fight.get(swing.attacker)
    if swing.result is not Result.HIT:
        news = f"{attacker}'s attack was stopped" if swing.stopped else f"{attacker} missed"
        return Line(detail=f"{news} (attack {swing.number}).", icon="💨")
    answers = reacting.possible(fight, creature, swing)
    hint = f" React can still {listed(answers, last='or')} it." if answers else ""
    dealt = veil(fight, creature, f" for {swing.damage}")
    return Line(detail=f"{attacker} hit{dealt} (attack {swing.number}).{hint}", icon="🩸")


def _scene(fight: D20Fight) -> list[Line]:
    return [Line(f"{key}:", charts.ROWS[key].effect, "🌦️") for key in fight.scene]


def briefing(fight: D20Fight, holders: Sequence[Creature]) -> list[Line]:
    if fight.turn is Side.PLAYERS:
        return [_part(fight, holder) for holder in holders] + _scene(fight)
    lines = []
    for holder in holders:
        felt = [swing for swing in fight.attacks if swing.target == holder.id][-_MOST_HITS:]
        lines += [Line(detail=_vitals(fight, holder)), _to_spend(fight, holder)]
        lines += [_felt(fight, holder, swing) for swing in felt]
        if holder.side is Side.PLAYERS and allowed(budget.require_major, fight, holder):
            lines.append(Line(detail="Attack with your Major action, or see Act. Write it, then press Done."))
    return lines + _scene(fight)


def _part(fight: D20Fight, creature: Creature) -> Line:
    """One character's line on a shared card."""
    if dying.dying(creature):
        return Line(str(creature), f"dying: {dying.tally(creature)}. Act has the roll.")
    spent = f" · left: {listed(budget.left(creature)) or 'nothing'}" if creature.budget.spent else ""
    return Line(str(creature), _vitals(fight, creature) + spent)


def scene(fight: D20Fight) -> list[Line]:
    answerable = [
        Line(detail=f"{a.number}. {fight.get(a.attacker)} → {target}: hit for {a.damage}", private=target.hidden)
        for a in fight.attacks
        if a.result is Result.HIT and a.open
        if (target := fight.get(a.target)).side is Side.PLAYERS and reacting.possible(fight, target, a)
    ]
    time = [Line(detail=initiative.story_time(fight).capitalize())] if fight.round else []
    heading = [Line("Hits that can still be answered", private=all(line.private for line in answerable))]
    return [*time, *_scene(fight), *(heading if answerable else []), *answerable]


def standing(fight: D20Fight, creature: Creature, panel: Panel) -> list[Line]:
    lines = [Line(detail=_vitals(fight, creature)), _to_spend(fight, creature)]
    if panel is Panel.REACT:
        cost = "One Reaction a round. A dodge also takes your Minor action; a parry or opportunity attack, your Major."
        return [*lines, Line(detail=f"{cost} Checks and saves are free.")]
    if fight.round and not creature.reached:
        lines.append(Line(detail="Your actions open when your turn starts. Until then, React."))
    return [*lines, Line(detail=sheet.summary(fight, creature), icon="📜")]
