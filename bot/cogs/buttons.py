"""Buttons, menus and forms. Each is answered from its address alone, and makes the same move as its command."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any

import discord
from discord.ext import commands

from bot.cogs.base import DeskCog
from bot.cogs.importing import import_roster
from bot.rules.encounter import End
from bot.rules.enlist import Join
from bot.rules.errors import Refusal
from bot.rules.pacing import EndTurn, MarkAway, SkipTurn
from bot.rules.picking import NeedsText, Pick, Stale
from bot.rules.recruit import Side
from bot.rules.rounds import DraftRound, Retarget, RollRound, draft_seal
from bot.rules.ruleset import Panel
from bot.rules.wording import Line
from bot.ui import cards, panels, review
from bot.ui.desk import Visit
from bot.ui.game_chat import pasteable
from bot.ui.markup import plain, render
from bot.ui.posts import Style, Verb, address, form, note, posts_of
from bot.ui.status import status

_ROUTED = (discord.InteractionType.component, discord.InteractionType.modal_submit)


@dataclass(frozen=True, slots=True)
class Press:
    details: list[str]  # the address, after its verb and encounter
    values: list[str]  # what was picked from a menu
    text: str | None  # what was typed into a form

    def number(self, index: int) -> int | None:
        return int(self.details[index]) if index < len(self.details) else None


class Buttons(DeskCog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type not in _ROUTED or not await self.desk.admit(interaction):
            return
        data: Any = interaction.data
        async with self.desk.visit(interaction) as visit:
            verb, _, rest = data["custom_id"].partition(":")
            if verb not in _HANDLERS:
                raise Refusal("That button no longer works. /status has fresh ones.")
            encounter, *details = rest.split(":")
            visit.encounter = int(encounter)
            await _HANDLERS[verb](visit, Press(details, data.get("values", []), next(_typed(data), None)))


def _typed(part: dict[str, Any]) -> Iterator[str]:
    if "value" in part:
        yield part["value"]
    for inner in [part["component"]] if "component" in part else part.get("components", []):
        yield from _typed(inner)


async def _status(visit: Visit, press: Press) -> None:
    await visit.reply.show(status(await visit.current(), visit.caller.member, press.number(0) or 0))


async def _undo(visit: Visit, press: Press) -> None:
    """The first press asks, since a thumb slips and a card cannot know what the last step will be."""
    fights = visit.desk.fights
    if press.details:
        await visit.announce(await fights.undo(visit.caller, press.number(0)))
        return
    step = await visit.current()
    last = await fights.to_undo(visit.caller, step)
    question = render([Line("Take this back?", last.report.summary, "↩️")], gm=visit.caller.member in step.fight.gms)
    await visit.reply.private(
        posts_of(question, [[cards.button(step, "Undo it", Verb.UNDO, last.number, style=Style.danger)]])
    )


async def _away(visit: Visit, press: Press) -> None:
    """On a shared turn, a GM has to say who."""
    step, token = await visit.current(), press.number(0)
    shared = isinstance(step.fight.turn, Side) and token == step.fight.clock.token
    if shared and visit.caller.member in step.fight.gms and not press.values:
        await visit.reply.show(panels.absentees(step, press.number(1) or 0))
    else:
        await visit.play(MarkAway(token=token, who=int(press.values[0]) if press.values else None))


async def _game_chat(visit: Visit, press: Press) -> None:
    step = await visit.current_as_gm("get the lines for game chat")
    fight, posts = step.fight, []
    if fight.round and fight.settings.game_chat:
        rolled = await visit.desk.fights.earlier(step, fight.rolled_at)
        # Who fell as the round began may be up again, and the attacks may have been guarded since.
        listed = rolled.report.lines[: rolled.report.card_from]
        posts = pasteable(fight, [*listed, *step.rules.scene(fight)])
    await visit.reply.private(posts or note("There is nothing to paste. Set game_chat with /encounter set, and roll."))


async def _panel(visit: Visit, press: Press) -> None:
    step, kind = await visit.current(), Panel(press.details[0])
    await visit.reply.show(panels.panel(step, visit.caller.member, kind, press.number(1) or 0, press.number(2) or 0))


async def _who(visit: Visit, press: Press) -> None:
    step, member, kind = await visit.current(), visit.caller.member, Panel(press.details[0])
    if press.values:
        await visit.reply.show(panels.panel(step, member, kind, int(press.values[0])))
    else:
        await visit.reply.show(panels.chooser(step, member, kind, press.number(1) or 0))


async def _pick(visit: Visit, press: Press) -> None:
    kind, who, menu = Panel(press.details[0]), int(press.details[1]), press.details[2]
    tickets, notice = tuple(press.values or press.details[3:]), ""
    try:
        if tickets != (panels.MORE,):
            await visit.play(Pick(kind, who or None, menu, tickets, press.text))
            return
    except NeedsText as need:
        where = address(Verb.PICK, visit.encounter or 0, kind, who, menu, tickets[0])
        title, label = plain(need.offer.label, gm=False, longest=45), plain(need.ask.label, gm=False, longest=45)
        await visit.reply.ask(form(title, label, need.ask.example, where))
        return
    except Stale as stale:
        notice = str(stale)
    private = Panel.ACT if kind is Panel.CARD else kind
    await visit.reply.show(panels.panel(await visit.current(), visit.caller.member, private, who, notice=notice))


async def _review(visit: Visit, press: Press) -> None:
    await visit.reply.show(review.review(await visit.play_quietly(DraftRound(token=press.number(0)))))


async def _redrafted(visit: Visit, seal: int) -> bool:
    """If another GM or a change to the roster has overtaken this draft, show the present one instead."""
    step = await visit.current_as_gm("review a round")
    if step.fight.draft is None or (draft_seal(step.fight) == seal and review.still_stands(step)):
        return False
    step = await visit.play_quietly(DraftRound(seal=draft_seal(step.fight)))
    await visit.reply.show(review.review(step, notice="The draft has changed, so that did nothing. This is it now."))
    return True


async def _publish(visit: Visit, press: Press) -> None:
    if not await _redrafted(visit, seal := int(press.details[0])):
        await visit.play(RollRound(seal=seal))


async def _draft(visit: Visit, press: Press) -> None:
    if not await _redrafted(visit, seal := int(press.details[0])):
        await visit.reply.show(review.review(await visit.play_quietly(DraftRound(seal=seal)), press.number(1) or 0))


async def _aim(visit: Visit, press: Press) -> None:
    """Pick an attack, turn a page of its targets, or pick one of them."""
    seal, number = int(press.details[0]), press.number(1)
    if await _redrafted(visit, seal):
        return
    if number is not None and press.values:
        post = review.review(await visit.play_quietly(Retarget(seal, number, int(press.values[0]))))
    else:
        step = await visit.play_quietly(DraftRound(seal=seal))
        post = review.aiming(step, number or int(press.values[0]), press.number(2) or 0)
    await visit.reply.show(post)


_HANDLERS: dict[str, Callable[[Visit, Press], Awaitable[object]]] = {
    Verb.JOIN: lambda visit, press: visit.play(Join(None, visit.caller.name)),
    Verb.DONE: lambda visit, press: visit.play(EndTurn(press.number(0), press.number(1))),
    Verb.SKIP: lambda visit, press: visit.play(SkipTurn(press.number(0))),
    Verb.AWAY: _away,
    Verb.BACK: lambda visit, press: visit.play(MarkAway(away=False, who=press.number(0))),
    Verb.ROUND: lambda visit, press: visit.play(RollRound(token=press.number(0))),
    Verb.END: lambda visit, press: visit.play(End(press.number(0))),
    Verb.IMPORT: lambda visit, press: import_roster(visit, None, press.text or ""),
    Verb.UNDO: _undo,
    Verb.STATUS: _status,
    Verb.CHAT: _game_chat,
    Verb.PANEL: _panel,
    Verb.WHO: _who,
    Verb.PICK: _pick,
    Verb.REVIEW: _review,
    Verb.DRAFT: _draft,
    Verb.AIM: _aim,
    Verb.PUBLISH: _publish,
}
