"""The names of the two sides, and who has won. A side with a character on it is never called the enemies."""

from collections.abc import Sequence

from bot.rules.core.facts import CombatantView
from bot.rules.core.settings import DuelMode
from bot.rules.core.state import Side
from bot.rules.view import FightView
from bot.text.combatants import name, name_of
from bot.text.lines import Line
from bot.text.phrases import capital, listed

NEUTRAL = {Side.PLAYERS: "side A", Side.ENEMIES: "side B"}
MOST_NAMED = 6


def is_neutral(view: FightView) -> bool:
    """Return whether the sides go by their neutral names: there are characters on both, or there are about to be."""
    return view.has_rivals or (view.settings.duel is DuelMode.ON and not view.round)


def side_name(view: FightView, side: Side) -> str:
    return NEUTRAL[side] if is_neutral(view) else f"the {side}"


def heading(side: Side, *, neutral: bool) -> str:
    return capital(NEUTRAL[side] if neutral else side)


def members(view: FightView, side: Side) -> list[CombatantView]:
    """Return those who are known to fight on this side."""
    return [each for each in view.roster(side) if not (each.hidden or each.bystander)]


def member_names(view: FightView, side: Side, most: int = MOST_NAMED) -> str:
    return listed(map(name_of, members(view, side)), most)


def result(winners: Sequence[str]) -> str:
    if not winners:
        return "Both sides are down."
    return f"{listed(winners, MOST_NAMED)} {'wins' if len(winners) == 1 else 'win'}."


def winners(view: FightView, fallen: Side) -> list[str]:
    """Return the names of the other side, unless it is down too."""
    others = members(view, fallen.other)
    return list(map(name_of, others)) if any(each.standing for each in others) else []


def victory(view: FightView, fallen: Side) -> Line:
    """Say who has won, or that the result still depends on a block."""
    outcome = result(winners(view, fallen))
    if blockers := view.blockers():
        who = listed((name(view, each) for each in blockers), MOST_NAMED, "or")
        otherwise = outcome if winners(view, fallen) else outcome.lower()
        return Line("Not decided yet.", f"Without a block by {who}, {otherwise}", "⏳", end=True)
    hint = f"{'Anyone in the fight can end it' if view.is_duel else 'The GM can end the fight'}, or keep playing."
    return Line(outcome, icon="🏁", hint=hint, end=True)


def standing_result(view: FightView) -> list[Line]:
    """Return the result for a card or the board, while one side of a fight between characters is down."""
    if not (view.round and view.has_rivals and view.decided):
        return []
    fallen = [side for side in Side if (own := members(view, side)) and not any(each.standing for each in own)]
    return [victory(view, fallen[0])] if fallen else []
