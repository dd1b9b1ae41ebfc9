"""What a combatant does in place of an attack."""

from dataclasses import dataclass

from bot.rules.d20 import budget, charts, damage, effects, rolls, showing
from bot.rules.d20.attacking import one_target
from bot.rules.d20.keys import by_key, choose
from bot.rules.d20.model import KEY, Cost, Creature, D20Fight, Stat
from bot.rules.d20.rolls import D20s
from bot.rules.d20.row import Row
from bot.rules.errors import Refusal
from bot.rules.lookup import acting, find_many
from bot.rules.play import Move, Play, Ref
from bot.rules.wording import listed


def require_possible(fight: D20Fight, maker: Creature, row: Row) -> None:
    budget.require_able(maker)
    budget.require_left(fight, maker, budget.row_cost(maker, row, repeatable=False))


@dataclass(frozen=True)
class Maneuver(Move[D20Fight]):
    rules = KEY
    name: str
    target: Ref | None = None
    actor: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker, row = acting(play, self.actor), choose("a maneuver", self.name, by_key(charts.MANEUVERS))
        dice = D20s(play, self.roll, most=2)
        if dice.unused and row is not charts.SHOVE:
            raise Refusal(f"{row.key} rolls no dice. Leave out the roll.")
        require_possible(play.fight, maker, row)
        if row.on_target and self.target is None:
            whom = "the allies beside you" if row is charts.WALL else "whom it is aimed at"
            raise Refusal(f"{row.key} needs a target. Name {whom}.")
        if self.target is not None and not row.on_target:
            # Naming the foe that one braces against is harmless; naming an ally is a slip for "as".
            named = find_many(play, self.target)
            if any(other.side is maker.side and other is not maker for other in named):
                raise Refusal(f"{row.key} has no target. To say who makes it, use the option “as”.")
        told = len(play.lines)
        budget.use_row(play, maker, row, repeatable=False)
        if Cost.MAJOR in row.cost:
            play.acted = maker
        head, detail = self._perform(play, maker, row, dice)
        play.say(head, detail, icon="🤺", about=maker)
        play.lines[told:] = play.lines[-1:] + play.lines[told:-1]  # it leads; what paying for it caused follows

    def _perform(self, play: Play[D20Fight], maker: Creature, row: Row, dice: D20s) -> tuple[str, str]:
        fight = play.fight
        if self.target is None or not row.on_target:
            if row.until is not None:
                effects.put(fight, maker, row)
            now = showing.now_ac(fight, [maker]) if row.guard else ""
            return f"{maker}: {row.title.lower()}.", f"{row.explained} {now}"
        if row is charts.WALL:
            members = _form_wall(play, maker, self.target)
            return f"{listed(members)} form a {row.title.lower()}.", f"{showing.now_ac(fight, members)} {row.note}"
        target = one_target(play, maker, self.target)
        if row is charts.SHOVE:
            winner, both = rolls.contest(fight, maker, target, Stat.STRENGTH, dice)
            if winner is maker:
                return f"{maker} shoves {target}, who is driven back.", f"Strength. {both}. {row.note}"
            return f"{maker} fails to shove {target}.", f"Strength. {both}."
        effects.put(fight, target, row)
        return f"{maker}: {row.title.lower()}, at {target}.", row.explained


def _form_wall(play: Play[D20Fight], maker: Creature, allies: Ref) -> list[Creature]:
    members = [maker, *(ally for ally in find_many(play, allies, maker.side) if ally is not maker)]
    if strangers := [member for member in members if member.side is not maker.side]:
        raise Refusal(f"A wall is made of allies. Leave out {listed(strangers)}.")
    members = [member for member in members if not damage.out(member)]
    if sum(member.up for member in members) < effects.LEAST_IN_WALL:
        raise Refusal(f"A wall takes at least two who are up. Name an ally to stand beside {maker}.")
    effects.form_wall(play.fight, members)
    return members
