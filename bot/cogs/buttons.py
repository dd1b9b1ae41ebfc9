"""Buttons, menus and forms. Each is answered from its address alone, and makes the same move as its command."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord.ext import commands

from bot.cogs import character, importing, party, privacy, rulebook, writing
from bot.cogs.base import BaseCog, Press, filled
from bot.cogs.encounter import go_on
from bot.cogs.playing import ask_who_joins, join
from bot.delivery.dispatcher import Request
from bot.rules.core.errors import NeedsConfirmation, Refusal
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.rules.moves.add_combatants import Join
from bot.rules.moves.edit_combatants import ScaleEnemies
from bot.rules.moves.emotes import Hold
from bot.rules.moves.encounter import End
from bot.rules.moves.menu_picks import NeedsSecondMenu, NeedsText, Pick, StaleChoice
from bot.rules.moves.rounds import DraftChanged, DraftRound, Retarget, RollRound
from bot.rules.moves.turns import EndTurn, MarkAway, SkipTurn
from bot.service.next_fight import last_fight, newer_rulebook
from bot.text.refusals import explain
from bot.views import cards, game_chat, join_choices, next_fight, panels, round_review, steps
from bot.views.posts import Verb, address, address_in, note
from bot.views.status import status

_ROUTED = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_SURE = "sure"  # ends the address of a button that confirms a tap


class ButtonsCog(BaseCog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type not in _ROUTED or not await self.dispatcher.admit(interaction):
            return
        data: Any = interaction.data
        async with self.dispatcher.request(interaction) as request:
            pressed = address_in(data["custom_id"])
            verb, _, rest = pressed.partition(":")
            if verb not in _HANDLERS:
                raise Refusal("unknown_button")
            encounter, *details = rest.split(":")
            request.encounter, request.sure = int(encounter), details[-1:] == [_SURE]
            press = Press(details[:-1] if request.sure else details, data.get("values", []), dict(filled(data)))
            try:
                await _HANDLERS[verb](request, press)
            except NeedsConfirmation as question:
                again = ":".join([pressed, *press.values, _SURE])
                await request.reply.private([steps.confirmation(question, again)])
            except DraftChanged as changed:
                view = await request.play_quietly(DraftRound(again=True))
                await request.reply.show(round_review.review(view, notice=explain(changed)))


async def _status(request: Request, press: Press) -> None:
    await request.reply.show(status(await request.view(), request.member, press.number(0) or 0))


async def _undo(request: Request, press: Press) -> None:
    """The first press asks, since a thumb slips and a card cannot know what the last step will be."""
    if press.details:
        await request.undo(press.number(0))
    else:
        await request.reply.private(steps.undo_question(await request.dispatcher.fights.undoable(request.caller)))


async def _away(request: Request, press: Press) -> None:
    """On a shared turn, a GM has to say who."""
    view, token = await request.view(), press.number(0)
    if view.gm and isinstance(view.turn, Side) and token == view.token and not press.values:
        await request.reply.show(panels.absentees(view, press.number(1) or 0))
    else:
        await request.play(MarkAway(token=token, who=int(press.values[0]) if press.values else None))


async def _game_chat(request: Request, press: Press) -> None:
    retelling, posts = request.dispatcher.retelling, []
    step = await request.dispatcher.fights.current_as_gm(request.caller, "game_chat")
    view = step.view(Reader.EVERYONE)
    if view.round and view.settings.game_chat:
        steps_so_far, missed = await retelling.round_so_far(step), await retelling.waiting_lines(step)
        posts = await asyncio.to_thread(game_chat.of_round, steps_so_far, missed, view)  # hundreds of steps
    await request.reply.private(
        posts or note("There is nothing to paste. Set game_chat with /encounter set, and roll.")
    )


async def _panel(request: Request, press: Press) -> None:
    at = panels.Place(press.number(2) or 0, press.number(3) or 0, "".join(press.details[4:]))
    await _show_panel(request, Panel(press.details[0]), press.number(1) or 0, at)


async def _show_panel(
    request: Request, kind: Panel, who: int, at: panels.Place = panels.START, notice: str = ""
) -> None:
    step = await request.dispatcher.fights.current(request.caller)
    view = request.sight_of(step)
    await request.reply.show(await step.previewing(lambda: panels.panel(view, request.member, kind, who, at, notice)))


async def _more(request: Request, press: Press) -> None:
    await request.reply.show(cards.more(await request.view(), request.member))


async def _join(request: Request, press: Press) -> None:
    """Join, or answer its question: a page of the unclaimed, one of them, a saved character, or a new one."""
    answer, name = press.details[0] if press.details else None, request.caller.name
    if answer in (None, join_choices.PICK, join_choices.NEW):
        claim, kind = int(press.values[0]) if press.values else None, ":".join(press.details[1:]) or None
        await join(request, Join(None, name, kind, claim, new=answer == join_choices.NEW))
    elif answer and answer.startswith(join_choices.SAVED):
        saved = press.values[0] if press.values else answer.removeprefix(join_choices.SAVED)
        await join(request, Join(None, name, ":".join(press.details[1:]) or None), saved)
    else:
        await ask_who_joins(request, page=press.number(1) or 0)


async def _absent(request: Request, press: Press) -> None:
    await request.dispatcher.fights.current_as_gm(request.caller, "mark_away")
    await request.play(MarkAway(who=press.number(0)))


async def _scale(request: Request, press: Press) -> None:
    toughest, hidden, checksum = map(int, press.details)
    await request.play(ScaleEnemies(toughest, bool(hidden), checksum))


async def _next_fight(request: Request, press: Press) -> None:
    fights = request.dispatcher.fights
    if press.details:
        await go_on(request, None, wounds=press.details[0] == next_fight.WOUNDED)
    else:
        last = await last_fight(fights, request.caller)
        await request.reply.private(next_fight.question(request.sight_of(last), await newer_rulebook(fights, last)))


async def _who(request: Request, press: Press) -> None:
    kind = Panel(press.details[0])
    if press.values:
        await _show_panel(request, kind, int(press.values[0]))
    else:
        await request.reply.show(panels.chooser(await request.view(), request.member, kind, press.number(1) or 0))


async def _pick(request: Request, press: Press) -> None:
    kind, who, staged = Panel(press.details[0]), int(press.details[1]), press.details[2]
    (menu, _, stage), choices = staged.partition(panels.STAGE), tuple(press.values or press.details[3:])
    private, at, notice = Panel.ACT if kind is Panel.CARD else kind, panels.START, ""
    if (more := choices[0].partition("-"))[0] == panels.MORE:
        at = panels.Place(shown=int(more[2] or 0))
    else:
        if kind is Panel.CARD and (message := request.interaction.message) and not request.reply.on_panel:
            request.card = message.id
        try:
            step = await request.dispatcher.fights.play(
                request.caller, Pick(kind, who or None, menu, choices, press.text, stage)
            )
        except NeedsText as need:
            view = await request.view()
            await request.reply.ask(
                panels.question(view, need, address(Verb.PICK, view.encounter, kind, who, staged, choices[0]))
            )
            return
        except NeedsSecondMenu as half:
            at = panels.Place(stage=half.stage)
        except StaleChoice as stale:
            notice = explain(stale)
        else:
            on_panel = request.reply.on_panel and not step.long_round  # the step must not wait to be posted
            redrawn = panels.after_pick(request.sight_of(step), request.member, private, who) if on_panel else None
            await request.announce(step, redrawn=redrawn)
            return
    await _show_panel(request, private, who, at, notice)


async def _review(request: Request, press: Press) -> None:
    await request.reply.show(round_review.review(await request.play_quietly(DraftRound(token=press.number(0)))))


async def _draft(request: Request, press: Press) -> None:
    view = await request.play_quietly(DraftRound(checksum=press.number(0)))
    await request.reply.show(round_review.review(view, press.number(1) or 0))


async def _aim(request: Request, press: Press) -> None:
    """Pick an attack, turn a page of its targets, or pick one of them."""
    checksum, number = int(press.details[0]), press.number(1)
    if number is not None and press.values:
        post = round_review.review(await request.play_quietly(Retarget(checksum, number, int(press.values[0]))))
    else:
        view = await request.play_quietly(DraftRound(checksum=checksum))
        post = round_review.aiming(view, number or int(press.values[0]), press.number(2) or 0)
    await request.reply.show(post)


_HANDLERS: dict[str, Callable[[Request, Press], Awaitable[object]]] = {
    Verb.JOIN: _join,
    Verb.DONE: lambda request, press: request.play(EndTurn(press.number(0), press.number(1))),
    Verb.SKIP: lambda request, press: request.play(SkipTurn(press.number(0))),
    Verb.AWAY: _away,
    Verb.BACK: lambda request, press: request.play(MarkAway(away=False, who=press.number(0))),
    Verb.ROUND: lambda request, press: request.play(RollRound(token=press.number(0))),
    Verb.END: lambda request, press: request.play(End(press.number(0))),
    Verb.IMPORT: importing.pressed,
    Verb.PUBLISH: lambda request, press: request.play(RollRound(checksum=int(press.details[0]))),
    Verb.CHARACTER: character.pressed,
    Verb.ACCEPT: character.accept_pressed,
    Verb.REPLACE: party.replace_pressed,
    Verb.RULEBOOK: rulebook.pressed,
    Verb.PLAN: writing.plan_pressed,
    Verb.WRITE: writing.write_pressed,
    Verb.EMOTE: writing.emote_pressed,
    Verb.HOLD: lambda request, press: request.play(Hold()),
    Verb.RESUME: lambda request, press: request.play(Hold(held=False)),
    Verb.MORE: _more,
    Verb.NEXT: _next_fight,
    Verb.ABSENT: _absent,
    Verb.SCALE: _scale,
    Verb.UNDO: _undo,
    Verb.STATUS: _status,
    Verb.CHAT: _game_chat,
    Verb.PANEL: _panel,
    Verb.WHO: _who,
    Verb.PICK: _pick,
    Verb.REVIEW: _review,
    Verb.DRAFT: _draft,
    Verb.AIM: _aim,
    Verb.PRIVACY: privacy.pressed,
}
