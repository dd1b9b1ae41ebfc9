"""A drafted round, shown privately to a GM, with menus to retarget and a button to publish."""

from collections.abc import Sequence

from bot.rules.engine import copy_of
from bot.rules.health import gauge
from bot.rules.model import Draft, Fight
from bot.rules.play import Play
from bot.rules.recruit import Side
from bot.rules.rounds import aimed_casts, draft_seal, lay_out
from bot.rules.wording import Line
from bot.service.steps import Step
from bot.ui import cards
from bot.ui.markup import paginate, plain, render
from bot.ui.posts import Option, Post, Row, Select, Style, Verb, address, page_size, pager

_MENU_BYTES = 3600


def review(step: Step, page: int = 0, notice: str = "") -> Post:
    """The roll list as it would be published, worked out by the real rules on a copy."""
    play, seal = _laid_out(step), draft_seal(step.fight)
    fight = play.fight
    heading = Line(detail=notice, icon="⚠️") if notice else Line("Draft.", "Only GMs see it, until one publishes.", "📝")
    texts = paginate(render([heading, *play.lines], gm=True))
    menus = _paged(
        [
            Option(
                plain(f"{a.number}. {fight.get(a.attacker)}", gm=True),
                str(a.number),
                plain(f"{a.roll} at {fight.get(a.target)}", gm=True),
            )
            for a in fight.attacks
        ]
    )
    pages = max(len(texts), len(menus))
    page = min(page, pages - 1)
    menu = [
        Select("Retarget an attack…", address(Verb.AIM, step.encounter.id, seal), m) for m in menus[page : page + 1]
    ]
    publish = cards.button(step, "Publish", Verb.PUBLISH, seal, style=Style.success)
    rows: list[Row] = [menu, [publish, *pager(page, pages, Verb.DRAFT, step.encounter.id, seal)]]
    return Post(texts[min(page, len(texts) - 1)].markdown, rows=rows)


def aiming(step: Step, number: int, page: int = 0) -> Post:
    """A menu of new targets for one attack of the draft."""
    fight, seal = _laid_out(step).fight, draft_seal(step.fight)
    attack = fight.attacks[number - 1]
    menus = _paged([Option(c.name, str(c.id), _exposure(fight, c.id)) for c in fight.side(Side.PLAYERS)])
    page = min(page, len(menus) - 1)
    line = Line(
        f"Attack {number}: {fight.get(attack.attacker)}", f"rolled {attack.roll} at {fight.get(attack.target)}."
    )
    menu = Select("Aim it at…", address(Verb.AIM, step.encounter.id, seal, number), menus[page])
    buttons = [
        cards.button(step, "Back", Verb.DRAFT, seal, 0),
        *pager(page, len(menus), Verb.AIM, step.encounter.id, seal, number),
    ]
    return Post(render([line], gm=True)[0].markdown, rows=[[menu], buttons])


def still_stands(step: Step) -> bool:
    """Whether publishing would make just the attacks that the draft shows. A late player's own roll changes none."""
    play = _rehearsal(step)
    assert play.fight.draft is not None
    return aimed_casts(Draft(step.rules.cast(play, None, play.fight.draft.casts))) == aimed_casts(play.fight.draft)


def _exposure(fight: Fight, target: int) -> str:
    aimed = sum(attack.target == target for attack in fight.attacks)
    return plain(f"{gauge(fight, fight.get(target))} · attacks on them: {aimed}", gm=True)


def _rehearsal(step: Step) -> Play:
    return Play(copy_of(step.fight), step.rules, roller=lambda sides: sides)


def _laid_out(step: Step) -> Play:
    play = _rehearsal(step)
    assert play.fight.draft is not None  # and it holds all the dice that a round needs
    lay_out(play, play.fight.draft.casts)
    return play


def _paged(options: Sequence[Option]) -> list[Sequence[Option]]:
    size = page_size([options], _MENU_BYTES)
    return [options[start : start + size] for start in range(0, len(options), size)]
