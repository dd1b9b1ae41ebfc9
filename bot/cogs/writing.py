"""/plan, /emote and Use as my emote, with their buttons and forms, and editing or removing a posted emote."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, command, handle, option
from bot.delivery.dispatcher import Request, error_reply
from bot.delivery.message_text import text_of
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import NOBODY
from bot.rules.core.interfaces import CombatantRef
from bot.rules.core.plans import NO_ACTION
from bot.rules.core.visibility import Reader
from bot.rules.moves.emotes import PostEmote, WhoseEmote
from bot.rules.parsing.names import clean_multiline
from bot.service.drafts import Written
from bot.service.emotes import Page, PostedEmote
from bot.service.plans import Picked, Typed
from bot.storage.errors import Repeated, StorageError
from bot.text.plans import typed_action
from bot.views import emotes, ids, plans
from bot.views.posts import Post, returned

_PlanMenu = ids.PlanActorMenu | ids.PlanActionMenu | ids.PlanTargetMenu
_PlanButton = ids.OpenPlan | ids.WritePlan | ids.SendPlan | ids.WithdrawPlan
_EmoteButton = ids.Write | ids.MyTexts | ids.ListEmotes | ids.EmoteMenu | ids.RemoveEmote

_OUT_OF_REACH = "That can no longer be done to all of those. Pick again."
_WITHDRAWN = "✅ Your plan is withdrawn. Any text is kept, and is there the next time you write."
_KEPT = "Your text is kept. Write opens with it next time, and My texts gives it to you now."


class WritingCog(BaseCog):
    def menus(self) -> list[app_commands.ContextMenu]:
        return [
            app_commands.ContextMenu(name="Use as my emote", callback=self.on_own_message),
            app_commands.ContextMenu(name="Mend or take down", callback=self.on_emote),
        ]

    @command("Write your turn ahead, privately; it plays by itself. With no option, the panel")
    @option("action", "What you do, or none", autocomplete.plan_action)
    @option("target", "Whom you attack, heal or guard", autocomplete.action_target)
    @option("emote", "Your emote; the Plan button has room for paragraphs")
    @option("actor", "Whose turn; by default your character's", autocomplete.actor, shown_as="as")
    @option("cancel", "Withdraw the plan; its text is kept")
    @option("attack", "For a guard: which attack, if there are several", autocomplete.open_attack)
    async def plan(
        self,
        request: Request,
        action: str | None = None,
        target: str | None = None,
        emote: str | None = None,
        actor: str | None = None,
        cancel: bool = False,
        attack: int | None = None,
    ) -> None:
        choice = Typed(typed_action(action), target, attack)
        written = None if emote is None else Written(clean_multiline(emote))
        async with _keeping_text(request, written):
            if cancel and (written or choice != Typed()):
                raise Refusal("cancel_or_plan")
            if cancel:
                await _withdraw(request, actor)
            elif written is None and choice == Typed():
                request.sure = False
                await request.reply.show(plans.panel(await self.dispatcher.plans.outlook(request.caller, actor)))
            else:
                await _send(request, actor, choice, written)

    @command("Post your emote under your character's name, and end your turn")
    @option("text", "Your emote; the Write button has room for paragraphs")
    @option("actor", "Who speaks; a GM can also name an enemy or a bystander", autocomplete.actor, shown_as="as")
    async def emote(self, request: Request, text: str, actor: str | None = None) -> None:
        written = Written(clean_multiline(text))
        async with _keeping_text(request, written):
            step = await self.dispatcher.emotes.write(request.caller, PostEmote(len(written.text), actor), written)
            await request.announce(step, discreet=True)  # or the original would stay readable after an edit

    async def on_own_message(self, interaction: discord.Interaction, message: discord.Message) -> None:
        async with self.dispatcher.request(interaction) as request:
            if message.author.id != request.member:
                raise Refusal("message_not_yours")
            if not (text := text_of(message)):
                raise Refusal("message_has_no_text")
            if await self.dispatcher.emotes.update_from(request.caller, message.id, text):
                await request.reply.show(Post("✅ The story now has your message as you edited it."))
                return
            try:
                await _use_message(request, Written(text, message=message.id))
            except WhoseEmote as question:
                await self.dispatcher.emotes.keep(request.caller, Written(text))
                view = await request.view()
                menu = ids.MessageVoiceMenu(view.encounter, view.round, message.id, interaction.id)
                await request.reply.show(emotes.voice_question([view[who] for who in question.who], menu))

    async def on_emote(self, interaction: discord.Interaction, message: discord.Message) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.show(emotes.panel(await self.dispatcher.emotes.at_message(request.caller, message.id)))


@asynccontextmanager
async def _keeping_text(request: Request, written: Written | None) -> AsyncIterator[None]:
    """Save the text as a draft if the block fails before storing it. If saving fails too, return it as a file."""
    try:
        yield
    except Exception as error:
        if written is None or not written.text or request.stored or isinstance(error, Repeated):
            raise
        try:
            await request.dispatcher.emotes.keep(request.caller, written)
            after = Post(_KEPT, rows=[[emotes.MY_TEXTS]])
        except Repeated:
            raise
        except (StorageError, Refusal):
            after = returned(written.text)
        *before, last = error_reply(error)
        await request.reply.private([*before, replace(after, content=f"{last.content}\n{after.content}")])


def _written(inputs: Inputs, source: int | None = None) -> Written:
    text = inputs.fields.get(emotes.TEXT, "") + inputs.fields.get(emotes.REST, "")
    return Written(clean_multiline(text), source or 0)


async def _send(request: Request, who: CombatantRef | None, choice: Typed | Picked, written: Written | None) -> None:
    step, character, played = await request.dispatcher.plans.send(request.caller, who, choice, written)
    if played:
        await request.announce(step, discreet=True)
        return
    await request.announce(step, silently=True)
    state = await request.dispatcher.plans.outlook(request.caller, character)
    await request.reply.show(plans.panel(state, notice=plans.unused_hit_warning(state)))


async def _use_message(request: Request, written: Written, who: int | None = None, round: int | None = None) -> None:
    move = PostEmote(0, who, round, own_message=True)  # it needs no time to be read, as it is in the channel already
    step = await request.dispatcher.emotes.write(request.caller, move, written)
    confirmation = emotes.recorded(step.seen_by(Reader.EVERYONE))
    await request.announce(step, redrawn=confirmation)
    if not request.reply.on_panel:
        await request.reply.private([confirmation])


async def _withdraw(request: Request, who: CombatantRef | None) -> None:
    step, _ = await request.dispatcher.plans.withdraw(request.caller, who)
    await request.announce(step, silently=True)
    await request.reply.show(Post(_WITHDRAWN))


@handle.register
async def _plan_pressed(pressed: _PlanButton | _PlanMenu, request: Request, inputs: Inputs) -> None:
    outlook, reply = partial(request.dispatcher.plans.outlook, request.caller), request.reply
    match pressed:
        case ids.OpenPlan():
            await reply.show(plans.panel(await outlook(pressed.who, pressed.offset)))
        case ids.PlanActorMenu():
            await reply.show(plans.panel(await outlook(int(inputs.value))))
        case ids.PlanActionMenu():
            chosen = plans.picked(inputs.value, pressed.round, pressed.attacks)
            await reply.show(plans.panel(await outlook(pressed.who, pressed.offset, chosen.intent), chosen))
        case ids.PlanTargetMenu():
            wanted = plans.aimed(pressed.action, inputs.values or [inputs.value])
            state = await outlook(pressed.who, pressed.offset, wanted)
            if state.wanted is None:
                await reply.show(plans.panel(state, notice=_OUT_OF_REACH))
            else:  # the menu showed no outcome, so take the present one
                chosen = Picked(state.wanted.intent, state.wanted.stake, state.view.round, state.attacks)
                await reply.show(plans.panel(state, chosen))
        case ids.WritePlan():
            picked = plans.picked(pressed.choice, 0, 0) if pressed.choice else None
            state = await outlook(pressed.who, pressed.offset, picked.intent if picked else None)
            await reply.ask(plans.form(state, picked))
        case ids.SendPlan():
            await _send(request, pressed.who, plans.picked(pressed.choice, pressed.round, pressed.attacks), None)
        case ids.WithdrawPlan():
            await _withdraw(request, pressed.who)


@handle.register
async def _plan_form(form: ids.PlanForm, request: Request, inputs: Inputs) -> None:
    async with _keeping_text(request, written := _written(inputs, form.source)):
        values = f"{inputs.fields.get(plans.ACTION, '')} {inputs.fields.get(plans.ALSO, '')}".split()
        picks = [plans.picked(value, form.round, form.attacks) for value in dict.fromkeys(values)]
        action = replace(picks[0], also=tuple(picks[1:])) if picks else Typed(NO_ACTION, round=form.round)
        await _send(request, form.who, action, written)


async def _open_form(request: Request, write: ids.Write) -> None:
    try:
        page = await request.dispatcher.emotes.opening(request.caller, narrating=write.narrate, who=write.who)
    except WhoseEmote as question:
        view = await request.view()
        await request.reply.private([emotes.voice_question([view[who] for who in question.who], write)])
    else:
        await request.reply.ask(emotes.form(page) if isinstance(page, Page) else plans.form(page))


@handle.register
async def _emote_pressed(pressed: _EmoteButton, request: Request, inputs: Inputs) -> None:
    service, caller, reply = request.dispatcher.emotes, request.caller, request.reply
    match pressed:
        case ids.Write():
            await _open_form(request, ids.Write(pressed.encounter, who=int(inputs.value)) if inputs.values else pressed)
        case ids.MyTexts():
            await reply.private([emotes.texts(await service.unposted(caller))])
        case ids.ListEmotes():
            await reply.show(emotes.chooser(await service.recent(caller)))
        case ids.EmoteMenu():
            await reply.show(emotes.panel(await service.posted(caller, int(inputs.value))))
        case ids.RemoveEmote():
            emote = await service.posted(caller, pressed.step)
            await _reword(request, emote, "", [emotes.TAKEN_DOWN])


@handle.register
async def _emote_form(form: ids.EmoteForm, request: Request, inputs: Inputs) -> None:
    async with _keeping_text(request, written := _written(inputs, form.source)):
        speaker = int(inputs.fields.get(emotes.SPEAKER) or NOBODY)
        who, token = (form.who, form.token) if speaker == NOBODY else (speaker, form.turn)
        move = PostEmote(len(written.text), who, form.round, token)
        await request.announce(await request.dispatcher.emotes.write(request.caller, move, written))


@handle.register
async def _message_voice(menu: ids.MessageVoiceMenu, request: Request, inputs: Inputs) -> None:
    text = await request.dispatcher.emotes.kept_text(request.caller, menu.draft)
    await _use_message(request, Written(text, menu.draft, menu.message), int(inputs.value), menu.round)


@handle.register
async def _edit_emote(edit: ids.EditEmote, request: Request, inputs: Inputs) -> None:
    service = request.dispatcher.emotes
    if not inputs.fields:
        await request.reply.ask(emotes.edit_form(await service.to_mend(request.caller, edit.step)))
        return
    async with _keeping_text(request, written := _written(inputs)):
        emote = await service.to_mend(request.caller, edit.step, written.text)
        parts, messages = emotes.parts(emote.step, written.text), emote.row.message_ids
        if messages and len(parts) > len(messages):
            raise Refusal("mend_too_long")
        await _reword(request, emote, written.text, parts)


async def _reword(request: Request, emote: PostedEmote, text: str, parts: list[Post]) -> None:
    """Edit the channel's messages before the database, so that a failed edit can be tried again."""
    caller, row, messages = request.caller, emote.row, emote.row.message_ids
    await caller.require_awaited()
    shown = await request.dispatcher.outbox.controls.reword(caller.channel, messages, parts)
    if not shown and parts[0].icon:  # Discord may have rejected only the portrait's link
        bare = [replace(part, icon="") for part in parts]
        shown = await request.dispatcher.outbox.controls.reword(caller.channel, messages, bare)
    if messages and not shown:
        raise Refusal("emote_not_changed")
    await request.dispatcher.emotes.reword(caller, row.number, text)
    done = "Edited" if text else "Deleted"
    lost = "I have lost track of its message, so a moderator has to delete that by hand."
    rest = "The message itself stays in the channel." if row.source else lost
    await request.reply.show(Post(f"✅ {done}." if messages else f"✅ {done} in the fight's export. {rest}"))
