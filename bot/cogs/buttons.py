"""Route each button, menu and form to its handler, and handle those of turn cards, panels and the round review."""

import asyncio
from collections.abc import Iterator
from typing import Any

import discord
from discord.ext import commands
from msgspec.structs import replace

from bot.cogs.base import BaseCog, Inputs, UnknownComponent, handle, plays
from bot.delivery.api import uploads_of
from bot.delivery.dispatcher import Request
from bot.rules.core.errors import NeedsConfirmation
from bot.rules.core.interfaces import Panel
from bot.rules.core.settings import DuelMode
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.rules.moves.block import Block, WhoBlocks
from bot.rules.moves.emotes import SetHold
from bot.rules.moves.menu_picks import NeedsActor, NeedsSecondMenu, NeedsText, Pick, StaleChoice
from bot.rules.moves.rounds import DraftChanged, DraftRound, Retarget, RollRound
from bot.rules.moves.turns import EndTurn, MarkAway, SkipTurn
from bot.text.refusals import explain
from bot.views import blocks, game_chat, ids, panels, round_review, steps
from bot.views.posts import Post, note, returned
from bot.views.status import status

_PanelButton = ids.Status | ids.ActorPage | ids.ActorMenu | ids.OpenPanel
_ReviewButton = ids.Review | ids.ReviewPage | ids.AttackMenu | ids.TargetPage | ids.TargetMenu

_NO_CHAT = "There is nothing to paste. Set game_chat with /encounter set, and roll."
_ROUTED = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class ButtonsCog(BaseCog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type not in _ROUTED or not await self.dispatcher.admit(interaction):
            return
        data: Any = interaction.data
        async with self.dispatcher.request(interaction) as request:
            request.sure = False
            inputs = Inputs(tuple(data.get("values", ())), dict(_form_fields(data)), uploads_of(interaction))
            await _route(request, data["custom_id"], inputs)


def _form_fields(part: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the key and value of each text box and menu of a form, at any depth."""
    for inner in [part["component"]] if "component" in part else part.get("components", []):
        if ("value" in inner or "values" in inner) and inner.get("type") != discord.ComponentType.file_upload.value:
            yield inner["custom_id"], inner.get("value") or " ".join(inner.get("values", ()))
        yield from _form_fields(inner)


async def _route(request: Request, custom_id: str, inputs: Inputs) -> None:
    if (component := ids.decode(custom_id)) is None:
        await _send_fresh_card(request, inputs)
        return
    request.encounter = component.encounter if isinstance(component, ids.FightId) else None
    try:
        await handle(component, request, inputs)
    except NeedsConfirmation as question:
        confirm = ids.Confirm(inputs.values, ids.encode(component))
        await request.reply.private([steps.confirmation(question, confirm)])
    except DraftChanged as changed:
        view = await request.play_quietly(DraftRound(again=True))
        await request.reply.show(round_review.review(view, notice=explain(changed)))
    except UnknownComponent:
        await _send_fresh_card(request, inputs)


async def _send_fresh_card(request: Request, inputs: Inputs) -> None:
    """Answer an unknown component with the fight's status and buttons, and return any text typed into its form."""
    view = await request.latest_view()
    post = status(view, request.member) if view else Post()
    advice = "Here is the fight, with fresh buttons." if view else "Use its command again."
    post.content = f"⚠️ That button no longer works, so nothing changed. {advice}"
    typed = "\n\n".join(filter(None, inputs.fields.values()))
    await request.reply.private([post, returned(typed)] if typed else [post])


@handle.register
async def _confirm(button: ids.Confirm, request: Request, inputs: Inputs) -> None:
    request.sure = True
    await _route(request, button.original, Inputs(button.values, {}))


plays(ids.Done, lambda button: EndTurn(button.token, button.who))
plays(ids.Skip, lambda button: SkipTurn(button.token))
plays(ids.Back, lambda button: MarkAway(away=False, who=button.who))
plays(ids.Publish, lambda button: RollRound(checksum=button.checksum))
plays(ids.Hold, lambda button: SetHold())
plays(ids.Resume, lambda button: SetHold(held=False))


@handle.register
async def _next_round(button: ids.NextRound, request: Request, inputs: Inputs) -> None:
    if not request.sure:
        await _confirm_missing_enemies(request, button.token)
    await request.play(RollRound(token=button.token))


async def _confirm_missing_enemies(request: Request, token: int) -> None:
    """Ask a GM before round 1 if the enemies that they have listed would not take part."""
    step = await request.dispatcher.fights.current(request.caller)
    view = request.view_of(step)
    if view.round or not view.gm or view.ended or view.token != token or view.settings.duel is DuelMode.ON:
        return
    if await request.dispatcher.imports.is_waiting(request.caller, view.encounter):
        raise NeedsConfirmation("sure_without_list")
    if (enemies := view.roster(Side.ENEMIES)) and all(each.hidden for each in enemies):
        raise NeedsConfirmation("sure_with_all_hidden")


@handle.register
async def _away(pressed: ids.Away | ids.AwayMenu | ids.MarkAbsent, request: Request, inputs: Inputs) -> None:
    match pressed:
        case ids.Away():
            view = await request.view()
            if view.gm and isinstance(view.turn, Side) and pressed.token == view.token:  # ask who is meant
                await request.reply.show(panels.absentees(view, pressed.page))
            else:
                await request.play(MarkAway(token=pressed.token))
        case ids.AwayMenu():
            await request.play(MarkAway(token=pressed.token, who=int(inputs.value)))
        case ids.MarkAbsent():
            await request.dispatcher.fights.current_as_gm(request.caller, "mark_away")
            await request.play(MarkAway(who=pressed.who))


@handle.register
async def _show(pressed: _PanelButton, request: Request, inputs: Inputs) -> None:
    match pressed:
        case ids.Status():
            await request.show_status(pressed.page or 0)
        case ids.ActorPage():
            await request.reply.show(panels.chooser(await request.view(), request.member, pressed.panel, pressed.page))
        case ids.ActorMenu():
            await _show_panel(request, pressed.panel, int(inputs.value))
        case ids.OpenPanel():
            place = panels.Place(pressed.page, pressed.shown, pressed.stage)
            await _show_panel(request, pressed.panel, pressed.who, place)


@handle.register
async def _undo(button: ids.Undo, request: Request, inputs: Inputs) -> None:
    """Ask first: a tap may be a slip, and a card cannot know what the last step will be."""
    if button.step is None:
        await request.reply.private(steps.undo_question(await request.dispatcher.fights.undoable(request.caller)))
    else:
        await request.undo(button.step)


@handle.register
async def _game_chat(button: ids.GameChat, request: Request, inputs: Inputs) -> None:
    history, posts = request.dispatcher.chat_history, []
    step = await request.dispatcher.fights.current_as_gm(request.caller, "game_chat")
    view = step.view(Reader.EVERYONE)
    if view.round and view.settings.game_chat:
        steps_so_far, missed = await history.round_so_far(step), await history.waiting_lines(step)
        posts = await asyncio.to_thread(game_chat.of_round, steps_so_far, missed, view)  # hundreds of steps
    await request.reply.private(posts or note(_NO_CHAT))


async def _show_panel(
    request: Request, kind: Panel, who: int, at: panels.Place = panels.START, notice: str = ""
) -> None:
    step = await request.dispatcher.fights.current(request.caller)
    view = request.view_of(step)
    await request.reply.show(await step.previewing(lambda: panels.panel(view, request.member, kind, who, at, notice)))


@handle.register
async def _pick(pick: ids.PickChoice, request: Request, inputs: Inputs) -> None:
    choices = inputs.values or (pick.choice,)
    panel = Panel.ACT if pick.panel is Panel.CARD else pick.panel
    if inputs.values and (more := inputs.value.partition("-"))[0] == panels.MORE:
        await _show_panel(request, panel, pick.who, panels.Place(shown=int(more[2] or 0)))
        return
    if pick.panel is Panel.CARD and (message := request.interaction.message) and not request.reply.on_panel:
        request.card = message.id
    move = Pick(pick.panel, pick.who or None, pick.menu, choices, inputs.text, pick.stage)
    try:
        step = await request.dispatcher.fights.play(request.caller, move)
    except NeedsText as need:
        await request.reply.ask(panels.question(await request.view(), need, replace(pick, choice=choices[0])))
    except NeedsSecondMenu as need:
        await _show_panel(request, panel, pick.who, panels.Place(stage=need.stage))
    except NeedsActor as need:
        asked = ids.PickActor(pick.encounter, pick.menu, choices)
        if question := panels.attacker_question(await request.view(), request.member, asked):
            await request.reply.show(question)
        else:
            await _show_panel(request, panel, pick.who, notice=explain(need))
    except StaleChoice as stale:
        await _show_panel(request, panel, pick.who, notice=explain(stale))
    else:
        on_panel = request.reply.on_panel and not step.long_round  # a slow redraw must not delay the step's post
        redrawn = panels.after_pick(request.view_of(step), request.member, panel, pick.who) if on_panel else None
        await request.announce(step, redrawn=redrawn)


@handle.register
async def _pick_actor(pick: ids.PickActor, request: Request, inputs: Inputs) -> None:
    who = int(inputs.value)
    try:
        await request.play(Pick(Panel.CARD, who, pick.menu, pick.choices, shared=True))
    except NeedsSecondMenu as need:
        await _show_panel(request, Panel.ACT, who, panels.Place(stage=need.stage))
    except StaleChoice as stale:
        await _show_panel(request, Panel.ACT, who, notice=explain(stale))


@handle.register
async def _block(button: ids.Block, request: Request, inputs: Inputs) -> None:
    if (message := request.interaction.message) and not request.reply.on_panel:
        request.card = message.id
    try:
        await request.play(Block(button.token, button.attacks))
    except WhoBlocks as question:
        await request.reply.show(blocks.question(await request.view(), button, question.who))
    except StaleChoice as stale:
        await _show_panel(request, Panel.REACT, panels.ANYONE, notice=explain(stale))


@handle.register
async def _review(pressed: _ReviewButton, request: Request, inputs: Inputs) -> None:
    play = request.play_quietly
    match pressed:
        case ids.Review():
            post = round_review.review(await play(DraftRound(token=pressed.token)))
        case ids.ReviewPage():
            post = round_review.review(await play(DraftRound(checksum=pressed.checksum)), pressed.page)
        case ids.AttackMenu():
            post = round_review.target_menu(await play(DraftRound(checksum=pressed.checksum)), int(inputs.value))
        case ids.TargetPage():
            view = await play(DraftRound(checksum=pressed.checksum))
            post = round_review.target_menu(view, pressed.attack, pressed.page)
        case ids.TargetMenu():
            post = round_review.review(await play(Retarget(pressed.checksum, pressed.attack, int(inputs.value))))
    await request.reply.show(post)
