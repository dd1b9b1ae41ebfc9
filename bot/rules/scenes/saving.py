"""A scene as a saved party keeps it, and setting it out in another fight."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from bot.rules.core.play import Play
from bot.rules.core.scene import Cue, GoalState, Scene, Whom
from bot.rules.core.state import Fight
from bot.rules.parsing.names import fold
from bot.rules.scenes import cues, goals, subjects
from bot.rules.scenes.events import SceneLoaded


def _renamed(cue: Cue, new: Callable[[Whom], Whom]) -> Cue:
    then = tuple(
        replace(each, who=tuple(map(new, each.who)), targets=tuple(map(new, each.targets))) for each in cue.then
    )
    return Cue(cue.number, replace(cue.when, who=cue.when.who and new(cue.when.who)), then)


def by_present_names(fight: Fight, cue: Cue) -> Cue:
    return _renamed(cue, lambda whom: Whom(fight.roster[whom.id].name if whom.id in fight.roster else whom.name))


def as_prepared(fight: Fight) -> Scene:
    afresh = tuple(replace(goal, id=0, progress=0, state=GoalState.OPEN, last_round=None) for goal in fight.goals)
    return Scene(afresh, tuple(by_present_names(fight, cue) for cue in fight.cues))


def set_out(play: Play, scene: Scene, newcomers: Mapping[str, int]) -> None:
    """The `newcomers` are ids by the folded names that they were saved under. A goal that is open stays as it is."""
    fight = play.fight

    def bound(whom: Whom) -> Whom:
        who = newcomers.get(fold(whom.name))
        return whom if who is None else Whom(fight.roster[who].name, who)

    for goal in scene.goals:
        alike = [each for each in fight.goals if fold(each.name) == fold(goal.name)]
        if not any(each.state is GoalState.OPEN for each in alike):
            fight.goals = tuple(each for each in fight.goals if each not in alike)
            goals.add(play, goal)
    if scene.cues:
        play.tell(SceneLoaded(len(scene.cues)))
    with subjects.watching(play):
        waiting = {(cue.when, cue.then) for cue in fight.cues}  # from the same party, if it is loaded again
        for cue in (_renamed(each, bound) for each in scene.cues):
            if (cue.when, cue.then) not in waiting:
                cues.add(play, cue)
