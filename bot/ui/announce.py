"""What a step says: to the channel, and privately to the GM."""

from bot.rules import turns
from bot.rules.ruleset import Panel
from bot.rules.wording import has_secret
from bot.service.steps import Step
from bot.ui import cards, panels
from bot.ui.game_chat import pasteable
from bot.ui.markup import render
from bot.ui.posts import Button, Post, Verb, posts_of


def public(step: Step) -> list[Post]:
    """The results, and then the card if a turn began. They depend on the stored step alone."""
    report = step.report
    carded = not step.fight.ended and (report.card_from is not None or report.reminder)
    cut = report.card_from if carded and report.card_from is not None else len(report.lines)
    busy = [step.fight.get(line.menu) for line in report.lines if line.menu is not None and not line.private]
    rows = [*panels.card_rows(step, busy, shared=False), _shortcuts(step, carded=carded)]
    results = posts_of(render(report.lines[:cut], gm=False), rows)
    return results + (cards.card(step, report.lines[cut:]) if carded else [])


def for_gm(step: Step) -> list[Post]:
    """What the channel was not told in full, for a GM who made the step."""
    return posts_of(render(filter(has_secret, step.report.lines), gm=True))


def game_chat(step: Step) -> list[Post]:
    """Lines to paste, when a GM makes a step, or when anyone's starts the enemies' turn."""
    fight, report = step.fight, step.report
    if not fight.settings.game_chat:
        return []
    if step.actor in fight.gms:
        return pasteable(fight, report.lines)
    return [] if report.card_from is None else pasteable(fight, report.lines[report.card_from :])


def _shortcuts(step: Step, *, carded: bool) -> list[Button]:
    """The buttons that are wanted next, since the card will have scrolled away."""
    fight = step.fight
    if gone := [line.back for line in step.report.lines if line.back is not None]:
        return [cards.button(step, "Back", Verb.BACK, gone[0])]
    if fight.ended or not fight.round:
        return []
    if fight.rolled_at == step.number:
        return [cards.button(step, "Join", Verb.JOIN), cards.opener(step, Panel.REACT)]
    if carded:
        return []
    react = [cards.opener(step, Panel.REACT)] if any(line.react for line in step.report.lines) else []
    holders = turns.holders(fight, step.rules)
    if any(c.id == step.report.acted and c.owner != step.actor for c in holders):
        return [cards.done(step, step.report.acted), *react]
    if any(c.owner is not None and c.owner == step.actor for c in holders):
        return [cards.done(step), *react]
    return react
