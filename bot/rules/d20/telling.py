"""An attack in words: its sum term by term, and what follows from it."""

from bot.rules.d20 import budget, reacting, rolls
from bot.rules.d20.keys import Manner, Word
from bot.rules.d20.model import CRITICAL, FUMBLE, Creature, D20Fight, Swing
from bot.rules.d20.rolls import D20s, added
from bot.rules.d20.sums import Plan
from bot.rules.health import veil
from bot.rules.model import Result
from bot.rules.play import Play
from bot.rules.recruit import Side
from bot.rules.wording import GIVEN, Line, listed, number


def result(play: Play[D20Fight], swing: Swing, plan: Plan, faces: list[int], wound: str, manner: Manner) -> None:
    fight, hit = play.fight, swing.result is Result.HIT
    attacker, target = fight.get(swing.attacker), fight.get(swing.target)
    verb = {CRITICAL: "critically hits", FUMBLE: "fumbles against"}.get(swing.roll, "hits" if hit else "misses")
    verdict = {CRITICAL: "natural 20, hit", FUMBLE: "natural 1, miss"}.get(swing.roll, "hit" if hit else "miss")
    kind = next((word.title() for word in (Word.COUNTER, Word.OPPORTUNITY) if word in manner.words), None)
    rolled = rolls.Roll(attacker, swing.roll, plan.to_hit).shown(fight)
    detail = (
        f"{f'{kind} attack' if kind else 'Attack'} {swing.number}{GIVEN * swing.given}"
        f"{_edge(plan, veil(fight, attacker, f', rolled {listed(faces)}'))}: "
        f"{rolled}{veil(fight, target, f', needed {number(plan.needs)} ({_armour(target, plan)})')}: {verdict}{wound}."
    )
    if swing.roll == FUMBLE:
        detail += " ".join([" GM, name a mishap.", *(row.fumble for row in plan.rows if row.fumble)])
    dealt = veil(fight, target, f" for {swing.damage}") if hit else ""
    chat = f"{attacker} {verb} {target}{dealt}" if attacker.side is Side.ENEMIES else ""
    play.say(f"{attacker} {verb} {target}.", detail, icon="⚔️" if hit else "💨", about=target, chat=chat)


def _armour(target: Creature, plan: Plan) -> str:
    return f"AC {number(plan.ac)}" + (f": {number(target.ac)}{added(plan.guards)}" if plan.guards else "")


def _edge(plan: Plan, faces: str) -> str:
    if not plan.edge:
        return ", advantage and disadvantage cancel" if plan.advantage else ""
    word, reasons = (Word.ADVANTAGE, plan.advantage) if plan.edge > 0 else (Word.DISADVANTAGE, plan.disadvantage)
    why = ", ".join(filter(None, reasons))
    return f", with {word}{f' ({why})' if why else ''}{faces}"


def aftermath(play: Play[D20Fight], swing: Swing, manner: Manner, dice: D20s) -> None:
    """What the GM is to judge, how the target can answer, and what the attacker has left."""
    fight = play.fight
    attacker, target = fight.get(swing.attacker), fight.get(swing.target)
    for row in manner.rows:
        lasting = f"{row.effect}. " if row.until else ""
        if lasting or row.note:
            play.say("", f"{row.key}: {lasting}{row.note}", icon="📌", about=target)
    if dice.unused:
        play.say("", f"The GM's {listed(dice.unused)} went unused.", about=target)
    if target.side is Side.PLAYERS and (answers := reacting.possible(fight, target, swing)):
        head = f"{target} can still {listed(answers, last='or')}."
        play.say(head, "Press React.", icon="🛡️", about=target, tell=[target], react=True)
    if attacker.budget.strikes and play.acted is None and not manner.words & {Word.COUNTER, Word.OPPORTUNITY}:
        more = veil(fight, attacker, f"{attacker} has {budget.left(attacker)[0]} left.")
        play.lines.append(Line(detail=more, private=attacker.hidden or target.hidden, menu=attacker.id))
