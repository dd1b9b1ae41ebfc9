"""What a combatant has to spend each round: a Major action, a Minor action, a Movement and a Reaction."""

from collections.abc import Sequence

from bot.rules.d20 import effects
from bot.rules.d20.charts import MOVE
from bot.rules.d20.keys import Manner, Word
from bot.rules.d20.model import Condition, Cost, Creature, D20Fight
from bot.rules.d20.row import Row, Until
from bot.rules.errors import Refusal
from bot.rules.health import state_word
from bot.rules.play import Play
from bot.rules.turns import slot_of
from bot.rules.wording import counted, listed

OPPORTUNITY = (Cost.REACTION, Cost.MAJOR)


def require_able(creature: Creature, *, dropped_too: bool = False) -> None:
    if not (creature.up or dropped_too):
        raise Refusal(f"{creature} is {state_word(creature)}, and cannot do that.")
    if Condition.STUNNED in creature.conditions:
        raise Refusal(f"{creature} is stunned, and can neither act nor react until that ends.")


def require_left(fight: D20Fight, creature: Creature, costs: Sequence[Cost]) -> None:
    """A reaction, and the action that it takes with it, need not wait for the turn."""
    if costs and not fight.round:
        raise Refusal("There is no action to spend until the GM rolls round 1.")
    if costs and Cost.REACTION not in costs:
        if creature.budget.forfeit:
            raise Refusal(f"{creature} lost this round's turn to being stunned, and can only react: press React.")
        if not creature.reached:
            wait = "yet" if slot_of(fight, creature) is not None else "until the next round"
            raise Refusal(f"It is not {creature}'s turn {wait}. Until then they can only react: press React.")
    if gone := [cost for cost in costs if cost in creature.budget.spent]:
        raise Refusal(
            f"That costs {listed(costs)}, and {creature} has spent this round's {listed(gone)}. {_rest(creature)}"
        )


def _rest(creature: Creature) -> str:
    return f"Left: {listed(left(creature))}." if left(creature) else "Nothing is left until the next round."


def left(creature: Creature) -> list[str]:
    budget = creature.budget
    words = [cost.value for cost in Cost if cost not in budget.spent]
    if budget.strikes and (attacks := strikes_left(creature)):
        words.insert(0, counted(attacks, "more attack"))
    elif budget.strikes and budget.strikes < creature.attacks + budget.extra:
        words.insert(0, "a quick-shot")
    return words + ["a counter"] * (budget.counter is not None)


def strikes_left(creature: Creature) -> int:
    """Of any kind; a quick shot may allow one more."""
    budget = creature.budget
    return max(0, creature.attacks - budget.strikes) if budget.strikes or Cost.MAJOR not in budget.spent else 0


def spend(play: Play[D20Fight], creature: Creature, costs: Sequence[Cost]) -> None:
    require_left(play.fight, creature, costs)
    creature.budget.spent += costs


def require_major(fight: D20Fight, creature: Creature) -> None:
    require_able(creature)
    require_left(fight, creature, [Cost.MAJOR])


def spend_major(play: Play[D20Fight], creature: Creature) -> None:
    require_major(play.fight, creature)
    spend(play, creature, [Cost.MAJOR])
    play.acted = creature


def row_cost(creature: Creature, row: Row, *, repeatable: bool) -> tuple[Cost, ...]:
    """What a row costs now. On attacks it is paid once a round; `move` goes on once after the Major action."""
    budget = creature.budget
    if row.key in budget.rows and (repeatable or (row is MOVE and _may_finish_move(creature))):
        costs: tuple[Cost, ...] = ()
    else:
        costs = row.cost
    if Condition.RESTRAINED in creature.conditions and (row.moves or Cost.MOVEMENT in costs):
        raise Refusal(f"{creature} is restrained, so cannot spend Movement or take a step, as {row.key} needs.")
    return costs


def _may_finish_move(creature: Creature) -> bool:
    spent = creature.budget.spent
    return creature.budget.rows.count(MOVE.key) == 1 and Cost.MAJOR in spent[spent.index(Cost.MOVEMENT) :]


def use_row(play: Play[D20Fight], creature: Creature, row: Row, *, repeatable: bool) -> None:
    spend(play, creature, row_cost(creature, row, repeatable=repeatable))
    creature.budget.rows.append(row.key)
    if Cost.MOVEMENT in row.cost:
        effects.leave_wall(play, creature)
    if row.moves:
        for lost in [each for each in effects.rows_on(creature) if each.until is Until.NEXT_ROUND_ENDS]:
            play.say(f"{creature} loses the {lost.key}", "by moving.", icon="👣", about=creature)
        effects.lapse(creature, Until.NEXT_ROUND_ENDS)


def require_attack(fight: D20Fight, attacker: Creature, manner: Manner) -> None:
    require_able(attacker)
    budget = attacker.budget
    if not attacker.attacks:
        raise Refusal(f"{attacker} has no attacks. The GM can change that with /combatant edit.")
    if Word.COUNTER in manner.words:
        if budget.counter is None:
            raise Refusal(f"{attacker} has no counter. A parry that works earns one, for the same round.")
    elif Word.OPPORTUNITY in manner.words:
        require_left(fight, attacker, OPPORTUNITY)
    elif not budget.strikes or budget.forfeit:
        require_left(fight, attacker, [Cost.MAJOR])
    elif budget.strikes >= attacker.attacks + min(budget.extra, _extra(manner)):
        raise Refusal(f"{attacker} has made every attack of this round's Major action. {_rest(attacker)}")


def pay_attack(play: Play[D20Fight], attacker: Creature, target: Creature, manner: Manner) -> None:
    require_attack(play.fight, attacker, manner)
    budget = attacker.budget
    if Word.COUNTER in manner.words:
        if budget.counter is not None and budget.counter != target.id:
            raise Refusal(f"The counter can only be aimed at {play.fight.get(budget.counter)}, who was parried.")
        budget.counter = None
    elif Word.OPPORTUNITY in manner.words:
        spend(play, attacker, OPPORTUNITY)
    else:
        if not budget.strikes:
            spend(play, attacker, [Cost.MAJOR])
        budget.extra = min(budget.extra, _extra(manner)) if budget.strikes else _extra(manner)
        budget.strikes += 1
        if budget.strikes >= attacker.attacks + budget.extra:
            play.acted = attacker
    for row in manner.rows:
        use_row(play, attacker, row, repeatable=True)


def _extra(manner: Manner) -> int:
    return sum(row.extra for row in manner.rows)
