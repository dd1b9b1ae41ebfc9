"""What the GM sets and lifts: conditions and situations."""

from dataclasses import dataclass

from bot.rules import limits
from bot.rules.d20 import charts, effects, showing
from bot.rules.d20.keys import by_key, choose, modifier_of
from bot.rules.d20.model import KEY, Affliction, Condition, Creature, D20Fight
from bot.rules.d20.row import Row, Use
from bot.rules.errors import Refusal
from bot.rules.lookup import find_many, speaker
from bot.rules.play import Move, Play, Ref
from bot.rules.wording import counted, listed, modifier

_PENALISED = (Condition.FRIGHTENED, Condition.POISONED)
_MOST_ROUNDS = 999


def _say(
    play: Play[D20Fight], creatures: list[Creature], news: str, detail: str, icon: str, *, ac: bool = False
) -> None:
    """One line for those in plain sight, and a private one for the hidden."""
    for hidden in (False, True):
        if group := [creature for creature in creatures if creature.hidden == hidden]:
            now = showing.now_ac(play.fight, group) if ac else ""
            play.say(f"{listed(group)}: {news}.", f"{detail} {now}".strip(), icon=icon, about=group[0])


def _having(creatures: list[Creature], have: list[Creature], what: str) -> list[Creature]:
    if not have:
        raise Refusal(f"There is no {what} to remove from {listed(creatures)}. /status shows who has what.")
    return have


@dataclass(frozen=True)
class SetCondition(Move[D20Fight]):
    rules = KEY
    target: Ref
    name: str
    rounds: int | None = None
    penalty: int | None = None
    remove: bool = False

    def apply(self, play: Play[D20Fight]) -> None:
        play.require_gm("set conditions")
        condition = choose("a condition", self.name, {each.value: each for each in Condition})
        chosen = find_many(play, self.target)
        if self.remove:
            chosen = _having(chosen, [c for c in chosen if condition in c.conditions], f"“{condition}”")
            for creature in chosen:
                del creature.conditions[condition]
            return _say(play, chosen, f"no longer {condition}", "", "✨")
        if self.penalty and condition not in _PENALISED:
            raise Refusal(f"Only {listed(_PENALISED)} take a penalty. Leave it out for {condition}.")
        penalty = abs(modifier_of("The penalty", self.penalty or 0))  # 2 and −2 can only mean the same
        turns = None if self.rounds is None else limits.within("Rounds", self.rounds, 1, _MOST_ROUNDS)
        for creature in chosen:
            creature.conditions[condition] = Affliction(turns, penalty)
        effect = charts.CONDITIONS[condition]
        if condition in _PENALISED:
            effect = f"{modifier(-penalty)} on attacks, checks and saves" if penalty else "no penalty was set"
        lasting = f"For {counted(turns, 'turn')} of theirs" if turns else "Until removed"
        return _say(play, chosen, condition.value, f"{lasting}: {effect}.", "🌀")


@dataclass(frozen=True)
class SetSituation(Move[D20Fight]):
    rules = KEY
    name: str
    target: Ref | None = None
    remove: bool = False

    def apply(self, play: Play[D20Fight]) -> None:
        row = choose("a situation", self.name, by_key([*charts.SITUATIONS, *[charts.WALL] * self.remove]))
        if row is charts.WALL:
            return self._leave_wall(play)
        play.require_gm("set situations")
        if row.use is Use.SCENE:
            return self._set_scene(play, row)
        if self.target is None:
            raise Refusal(f"{row.key} is set on a combatant. Name them as the target.")
        chosen = find_many(play, self.target)
        if self.remove:
            chosen = _having(chosen, [c for c in chosen if row in effects.rows_on(c)], row.key)
        for creature in chosen:
            effects.drop(creature, lambda effect: effect.key == row.key)
            if not self.remove:
                effects.put(play.fight, creature, row)
        news, detail = (f"no more {row.key}", "") if self.remove else (row.key, row.explained)
        return _say(play, chosen, news, detail, "🧱", ac=bool(row.guard))

    def _set_scene(self, play: Play[D20Fight], row: Row) -> None:
        fight = play.fight
        if self.target is not None:
            raise Refusal(f"{row.key} is set on the whole scene. Leave out the target, or add it to one /attack.")
        if self.remove and row.key not in fight.scene:
            raise Refusal(f"The scene has no {row.key} to remove. /status shows what it has.")
        gone = (row.key,) if self.remove else (row.key, *row.replaces)
        fight.scene = [key for key in fight.scene if key not in gone] + [row.key] * (not self.remove)
        news, detail = (f"no more {row.key}", "") if self.remove else (row.key, row.explained)
        play.say(f"The scene: {news}.", detail, icon="🌦️")

    def _leave_wall(self, play: Play[D20Fight]) -> None:
        """The one use that is open to players, for their own characters."""
        chosen = [speaker(play, None)] if self.target is None else find_many(play, self.target)
        for creature in _having(chosen, [c for c in chosen if c.wall is not None], charts.WALL.key):
            effects.leave_wall(play, speaker(play, creature.id))
