"""/plan and /emote, with their buttons and forms, and editing or removing a posted emote."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import AS, BaseCog, Inputs, handle
from bot.delivery.dispatcher import Request, error_reply
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef
from bot.rules.core.plans import NO_ACTION
from bot.rules.moves.emotes import PostEmote
from bot.rules.parsing.names import clean_multiline
from bot.service.drafts import Written
from bot.service.emotes import Page
from bot.service.plans import Picked, Typed
from bot.storage.errors import Repeated, StorageError
from bot.text.plans import typed_action
from bot.views import emotes, ids, plans
from bot.views.posts import Post, returned

_OUT_OF_REACH = "That can no longer be done to all of those. Pick again."
_KEPT = "Your text is kept. Write opens with it next time, and My texts gives it to you now."


class WritingCog(BaseCog):
    def menus(self) -> list[app_commands.ContextMenu]:
        return [app_commands.ContextMenu(name="Mend or take down", callback=self.on_emote)]

    @app_commands.command(description="Write your turn ahead, privately; it plays by itself. With no option, the panel")
    @app_commands.rename(actor="as")
    @app_commands.describe(
        action="What you do, or none",
        target="Whom you attack, heal or guard",
        emote="Your emote; the Plan button has room for paragraphs",
        actor="Whose turn; by default your character's",
        cancel="Withdraw the plan; its text is kept",
        attack="For a guard: which attack, if there are several",
    )
    @app_commands.autocomplete(
        action=autocomplete.plan_action,
        target=autocomplete.action_target,
        actor=autocomplete.actor,
        attack=autocomplete.open_attack,
    )
    async def plan(
        self,
        interaction: discord.Interaction,
        action: str | None = None,
        target: str | None = None,
        emote: str | None = None,
        actor: str | None = None,
        cancel: bool = False,
        attack: int | None = None,
    ) -> None:
        choice, written = (
            Typed(typed_action(action), target, attack),
            None if emote is None else Written(clean_multiline(emote)),
        )
        async with self.dispatcher.request(interaction) as request, _keeping_text(request, written):
            if cancel and (written or choice != Typed()):
                raise Refusal("cancel_or_plan")
            if cancel:
                await _withdraw(request, actor)
            elif written is None and choice == Typed():
                request.sure = False
                await request.reply.show(plans.panel(await self.dispatcher.plans.outlook(request.caller, actor)))
            else:
                await _send(request, actor, choice, written)

    @app_commands.command(description="Post your emote under your character's name, and end your turn")
    @app_commands.rename(actor="as")
    @app_commands.describe(text="Your emote; the Write button has room for paragraphs", actor=AS)
    @app_commands.autocomplete(actor=autocomplete.actor)
    async def emote(self, interaction: discord.Interaction, text: str, actor: str | None = None) -> None:
        written = Written(clean_multiline(text))
        async with self.dispatcher.request(interaction) as request, _keeping_text(request, written):
            step = await self.dispatcher.emotes.write(request.caller, PostEmote(len(written.text), actor), written)
            await request.announce(step, discreet=True)  # or the original would stay readable after an edit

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
    return Written(
        clean_multiline(inputs.fields.get(emotes.TEXT, "") + inputs.fields.get(emotes.REST, "")), source or 0
    )


async def _send(request: Request, who: CombatantRef | None, choice: Typed | Picked, written: Written | None) -> None:
    step, character, played = await request.dispatcher.plans.send(request.caller, who, choice, written)
    if played:
        await request.announce(step, discreet=True)
        return
    await request.announce(step, silently=True)
    state = await request.dispatcher.plans.outlook(request.caller, character)
    await request.reply.show(plans.panel(state, notice=plans.unused_hit_warning(state)))


async def _withdraw(request: Request, who: CombatantRef | None) -> None:
    step, _ = await request.dispatcher.plans.withdraw(request.caller, who)
    await request.announce(step, silently=True)
    await request.reply.show(
        Post("✅ Your plan is withdrawn. Any text is kept, and is there when you next press Write.")
    )


@handle.register
async def _open_plan(button: ids.OpenPlan, request: Request, inputs: Inputs) -> None:
    state = await request.dispatcher.plans.outlook(request.caller, button.who, button.offset)
    await request.reply.show(plans.panel(state))


@handle.register
async def _plan_actor(menu: ids.PlanActorMenu, request: Request, inputs: Inputs) -> None:
    await request.reply.show(plans.panel(await request.dispatcher.plans.outlook(request.caller, int(inputs.value))))


@handle.register
async def _plan_action(menu: ids.PlanActionMenu, request: Request, inputs: Inputs) -> None:
    chosen = plans.picked(inputs.value, menu.round, menu.attacks)
    state = await request.dispatcher.plans.outlook(request.caller, menu.who, menu.offset, chosen.intent)
    await request.reply.show(plans.panel(state, chosen))


@handle.register
async def _plan_targets(menu: ids.PlanTargetMenu, request: Request, inputs: Inputs) -> None:
    wanted = plans.aimed(menu.action, inputs.values or [inputs.value])
    state = await request.dispatcher.plans.outlook(request.caller, menu.who, menu.offset, wanted)
    if state.wanted is None:
        await request.reply.show(plans.panel(state, notice=_OUT_OF_REACH))
    else:  # the menu showed no outcome, so take the present one
        chosen = Picked(state.wanted.intent, state.wanted.stake, state.view.round, state.attacks)
        await request.reply.show(plans.panel(state, chosen))


@handle.register
async def _write_plan(button: ids.WritePlan, request: Request, inputs: Inputs) -> None:
    chosen = plans.picked(button.choice, 0, 0) if button.choice else None
    wanted = chosen.intent if chosen else None
    state = await request.dispatcher.plans.outlook(request.caller, button.who, button.offset, wanted)
    await request.reply.ask(plans.form(state, chosen))


@handle.register
async def _send_plan(button: ids.SendPlan, request: Request, inputs: Inputs) -> None:
    await _send(request, button.who, plans.picked(button.choice, button.round, button.attacks), None)


@handle.register
async def _plan_form(form: ids.PlanForm, request: Request, inputs: Inputs) -> None:
    async with _keeping_text(request, written := _written(inputs, form.source)):
        values = f"{inputs.fields.get(plans.ACTION, '')} {inputs.fields.get(plans.ALSO, '')}".split()
        picks = [plans.picked(value, form.round, form.attacks) for value in dict.fromkeys(values)]
        action = replace(picks[0], also=tuple(picks[1:])) if picks else Typed(NO_ACTION, round=form.round)
        await _send(request, form.who, action, written)


@handle.register
async def _withdraw_plan(button: ids.WithdrawPlan, request: Request, inputs: Inputs) -> None:
    await _withdraw(request, button.who)


@handle.register
async def _write(button: ids.Write, request: Request, inputs: Inputs) -> None:
    page = await request.dispatcher.emotes.opening(request.caller, narrating=button.narrate)
    await request.reply.ask(emotes.form(page) if isinstance(page, Page) else plans.form(page))


@handle.register
async def _emote_form(form: ids.EmoteForm, request: Request, inputs: Inputs) -> None:
    async with _keeping_text(request, written := _written(inputs, form.source)):
        move = PostEmote(len(written.text), form.who, form.round, form.token)
        await request.announce(await request.dispatcher.emotes.write(request.caller, move, written))


@handle.register
async def _my_texts(button: ids.MyTexts, request: Request, inputs: Inputs) -> None:
    await request.reply.private([emotes.texts(await request.dispatcher.emotes.unposted(request.caller))])


@handle.register
async def _list_emotes(button: ids.ListEmotes, request: Request, inputs: Inputs) -> None:
    await request.reply.show(emotes.chooser(await request.dispatcher.emotes.recent(request.caller)))


@handle.register
async def _emote_menu(menu: ids.EmoteMenu, request: Request, inputs: Inputs) -> None:
    await request.reply.show(emotes.panel(await request.dispatcher.emotes.posted(request.caller, int(inputs.value))))


@handle.register
async def _remove_emote(button: ids.RemoveEmote, request: Request, inputs: Inputs) -> None:
    emote = await request.dispatcher.emotes.posted(request.caller, button.step)
    await _reword(request, emote.row.number, emote.row.message_ids, "", [emotes.TAKEN_DOWN])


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
        await _reword(request, edit.step, messages, written.text, parts)


async def _reword(request: Request, number: int, messages: list[int], text: str, parts: list[Post]) -> None:
    """Edit the channel's messages before the database, so that a failed edit can be tried again."""
    caller = request.caller
    await caller.require_awaited()
    shown = await request.dispatcher.outbox.controls.reword(caller.channel, messages, parts)
    if not shown and parts[0].icon:  # Discord may have rejected only the portrait's link
        bare = [replace(part, icon="") for part in parts]
        shown = await request.dispatcher.outbox.controls.reword(caller.channel, messages, bare)
    if messages and not shown:
        raise Refusal("emote_not_changed")
    await request.dispatcher.emotes.reword(caller, number, text)
    done = "Mended" if text else "Taken down"
    lost = "I have lost track of its message, so a moderator has to delete that by hand."
    await request.reply.show(Post(f"✅ {done}, in the story too." if messages else f"✅ {done} in the story. {lost}"))
