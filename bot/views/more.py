"""The private panel behind More: the less common buttons that this member can use now."""

from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Panel
from bot.rules.view import FightView
from bot.text.combatants import turn_name
from bot.text.lines import Line
from bot.views import cards, following, ids, reveal
from bot.views.imports import add_enemies
from bot.views.markup import plain
from bot.views.posts import Button, Post, Style, post_of

_ROW = 5  # buttons
_NAME_LENGTH = 32  # on a button
_MEANINGS = {
    "Undo": "takes back the last change.",
    "Skip": "ends this turn.",
    "Away": "skips a player's turns until they are back.",
    "Narrate": "posts a description, or an enemy's words if you pick one under Speak as.",
    "Reveal": "brings hidden combatants into the fight.",
    "Correct": "changes an attack or action of this round.",
    "Review": "shows you the next round before anyone else.",
    "Hold": "pauses plans and timers.",
    "Resume": "lets plans and timers go on.",
    "Plan": "lets you write your turn ahead.",
    "Emotes": "lets you edit or remove one.",
    "My texts": "has what you wrote that was never posted.",
}


@dataclass(frozen=True, slots=True)
class Available:
    """What the member can do that the fight's state does not show."""

    undo: bool
    emotes: bool
    texts: bool
    is_following: bool | None  # None unless the member can follow a game


def more(view: FightView, member: int, available: Available) -> Post:
    if view.ended:
        raise Refusal("over")
    own = view.owned_by(member)
    playing = [
        Button("Status", ids.Status(view.encounter)),
        *([cards.opener(view, Panel.REACT)] if _can_react(view, member) else []),
        *cards.own_plan(view, own),
        *([Button("Undo", ids.Undo(view.encounter))] if available.undo else []),
        *(cards.presence(view, own) or [cards.join(view)]),
    ]
    writing = cards.emote_buttons(view, emotes=available.emotes, texts=available.texts)
    groups = [playing + writing, _running(view), _directing(view)] if view.gm else [playing + writing]
    labels = [each.label for group in groups for each in group]
    lines = [Line(word, meaning) for label in labels for word, meaning in _MEANINGS.items() if label.startswith(word)]
    if available.is_following is not None:
        line, button = following.control(view.encounter, following=available.is_following)
        lines.append(line)
        groups[-1].append(button)
    rows = [group[start : start + _ROW] for group in groups for start in range(0, len(group), _ROW)]
    return post_of(lines or [Line("Status", "shows everyone's health.")], rows)


def _running(view: FightView) -> list[Button]:
    """Return the GM's buttons for the turn or round."""
    turn = view.encounter, view.token
    if view.turn is None:
        return [Button("Review", ids.Review(*turn)), *cards.holding(view)]
    up = plain(turn_name(view, view.turn), _NAME_LENGTH)
    away = f"Away ({up})" if isinstance(view.turn, int) else "Away"  # in a shared turn it asks who is meant
    return [Button(f"Skip {up}", ids.Skip(*turn)), Button(away, ids.Away(*turn)), *cards.holding(view)]


def _directing(view: FightView) -> list[Button]:
    """Return the buttons that a GM has at any time."""
    return [
        *reveal.button(view),
        add_enemies(view),
        Button("Correct", ids.ListCorrections(view.encounter)),
        Button("End fight", ids.AskToEnd(view.encounter), Style.danger),
    ]


def _can_react(view: FightView, member: int) -> bool:
    """Return whether the React panel would offer the member anything, as anyone they may play."""
    if Panel.REACT not in view.panels:
        return False
    playable = [each for each in view.roster() if not each.hidden] if view.gm else view.owned_by(member)
    return any(view.has_offer(each.id, Panel.REACT) for each in playable)
