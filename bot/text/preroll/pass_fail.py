"""Wording for an attack or a heal on a pass-fail table, such as Terath's: what was rolled, and what was needed."""

from bot.rules.core.rulebook import ATTACK
from bot.rules.core.state import State
from bot.rules.outcomes.events import Outcome, OutcomeKind
from bot.rules.preroll.events import ActionUsed, Verdict
from bot.rules.preroll.table_lookup import lowest_heal
from bot.rules.view import FightView
from bot.text import outcome_text
from bot.text.combatants import gauge, labelled, name, name_or_self
from bot.text.lines import Line
from bot.text.outcome_text import damage_sum, with_bonus
from bot.text.preroll.roll_text import points_left
from bot.text.registry import Label

_VERBS = {Verdict.MISS: "misses", Verdict.HIT: "hits", Verdict.CRITICAL: "critically hits"}


def _split(event: ActionUsed) -> tuple[Outcome | None, tuple[Outcome, ...]]:
    """Return the damage or healing, if it worked, and the other outcomes."""
    outcomes = (*event.met[0].outcomes, *event.outcomes)
    return (None, outcomes) if event.met[0].verdict is Verdict.MISS else (outcomes[0], outcomes[1:])


def head(event: ActionUsed, view: FightView) -> str:
    [result] = event.met
    if event.code == ATTACK:
        return f"{name(view, event.by)} {_VERBS[result.verdict]} {name(view, result.target)}"
    verb = "fails to heal" if result.verdict is Verdict.MISS else "heals"
    return f"{name(view, event.by)} {verb} {name_or_self(view, result.target, event.by)}"


def line(event: ActionUsed, view: FightView) -> Line:
    (main, others), health = _split(event), event.met[0].health_view
    title, rest = f"{head(event, view)}.", outcome_text.sentence(others, view)
    if event.code == ATTACK:
        damage = f": damage {damage_sum(main.damage, view)}" if main and main.damage else ""
        return Line(title, f"{_roll(event, view.settings.hit)}{damage}.{rest}", "⚔️" if main else "💨")
    cost = _roll(event, lowest_heal(view.settings))
    if main is None or health is None or health.health is None:
        return Line(title, f"{cost}.{rest}", "💔")
    total = f"{health.health - (main.amount or 0)} + {main.amount} = {health.health}"
    return Line(title, f"{cost}: {total}.{rest} {name(view, health.who)}: {gauge(health)}", "💚")


def _roll(event: ActionUsed, needed: int) -> str:
    if (own := event.own) is None:
        return f"With a point ({points_left(event.points_left or 0)})"
    if own.face == 1 and own.total >= needed and event.met[0].verdict is Verdict.MISS:
        return "Rolled a natural 1, which always fails"
    return f"Rolled {with_bonus(own.face, own.bonus, own.given and event.code == ATTACK)}, needed {needed}"


def _amount(main: Outcome | None) -> str:
    secret = main is None or main.amount is None or (main.kind is OutcomeKind.HARM and main.damage is None)
    return "" if main is None or secret else f" for {main.amount}"


def attack_for_chat(event: ActionUsed, view: FightView) -> str:
    main, others = _split(event)
    rest = f"; {outcome_text.describe_outcomes(others, view)}" if others else ""
    return f"{head(event, view)}{_amount(main)} (rolled {event.own and event.own.total}){rest}"


def in_brief(event: ActionUsed, view: FightView) -> str:
    main, others = _split(event)
    brought = [each for each in others if each.kind is not OutcomeKind.LOSE]
    return f"{head(event, view)}{_amount(main)}.{outcome_text.sentence(brought, view, brief=True)}"


def label(event: ActionUsed, view: FightView) -> Label:
    (main, others), [result] = _split(event), event.met
    target = labelled(view, result.target)
    if event.code == ATTACK and event.own:
        damage = f" for {damage_sum(main.damage, view)}" if main and main.damage else ""
        brings = "".join(f", {each.effect.name}" for each in others if each.effect and each.kind is OutcomeKind.GAIN)
        return Label(target, f"Your {with_bonus(event.own.face, event.own.bonus)} hits{damage}{brings}", result.target)
    after = result.health_view or view[result.target].health_view
    health = (after and after.health) or 0
    change = f"Health {health - ((main and main.amount) or 0)} → {health}"
    if result.health_view and not result.was_up:
        change += ", up at once" if result.health_view.state is State.UP else ", wakes on their turn"
    return Label(f"Heal {target}", change, result.target)
