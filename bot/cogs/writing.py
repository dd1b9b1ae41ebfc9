"""Writing ahead: /plan, /emote, their buttons and forms, and mending an emote or taking it down."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import AS, BaseCog, Press
from bot.delivery.dispatcher import Request
from bot.delivery.error_handler import apology
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef
from bot.rules.core.plans import NO_ACTION
from bot.rules.moves.emotes import PostEmote
from bot.rules.parsing.names import prose
from bot.service.drafts import Written
from bot.service.emotes import Page
from bot.service.plans import Picked, Typed
from bot.storage.errors import Repeated, StorageError
from bot.text.plans import typed_action
from bot.views import emotes, plans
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
        forced, written = Typed(typed_action(action), target, attack), None if emote is None else Written(prose(emote))
        async with self.dispatcher.request(interaction) as request, _keeping(request, written):
            if cancel and (written or forced != Typed()):
                raise Refusal("cancel_or_plan")
            if cancel:
                await _withdraw(request, actor)
            elif written is None and forced == Typed():
                request.sure = False
                await request.reply.show(plans.panel(await self.dispatcher.plans.outlook(request.caller, actor)))
            else:
                await _send(request, actor, forced, written)

    @app_commands.command(description="Post your emote under your character's name, and end your turn")
    @app_commands.rename(actor="as")
    @app_commands.describe(text="Your emote; the Write button has room for paragraphs", actor=AS)
    @app_commands.autocomplete(actor=autocomplete.actor)
    async def emote(self, interaction: discord.Interaction, text: str, actor: str | None = None) -> None:
        written = Written(prose(text))
        async with self.dispatcher.request(interaction) as request, _keeping(request, written):
            step = await self.dispatcher.emotes.write(request.caller, PostEmote(len(written.text), actor), written)
            await request.announce(step, discreet=True)  # or its first wording could be read after it is mended

    async def on_emote(self, interaction: discord.Interaction, message: discord.Message) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.show(emotes.panel(await self.dispatcher.emotes.at_message(request.caller, message.id)))


@asynccontextmanager
async def _keeping(request: Request, written: Written | None) -> AsyncIterator[None]:
    """Whatever goes wrong before the text is stored, it is kept; or, if the database is what failed, handed back."""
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
        *before, last = apology(error)
        await request.reply.private([*before, replace(after, content=f"{last.content}\n{after.content}")])


def _written(press: Press, source: int | None) -> Written:
    return Written(prose(press.fields.get(emotes.TEXT, "") + press.fields.get(emotes.REST, "")), source or 0)


async def _send(request: Request, who: CombatantRef | None, forced: Typed | Picked, written: Written | None) -> None:
    step, character, played = await request.dispatcher.plans.send(request.caller, who, forced, written)
    if played:
        await request.announce(step, discreet=True)
        return
    await request.announce(step, silently=True)
    outlook = await request.dispatcher.plans.outlook(request.caller, character)
    await request.reply.show(plans.panel(outlook, notice=plans.sent(outlook)))


async def _withdraw(request: Request, who: CombatantRef | None) -> None:
    step, _ = await request.dispatcher.plans.withdraw(request.caller, who)
    await request.announce(step, silently=True)
    await request.reply.show(
        Post("✅ Your plan is withdrawn. Any text is kept, and is there when you next press Write.")
    )


async def plan_pressed(request: Request, press: Press) -> None:
    what, who = press.details[0] if press.details else plans.OPEN, press.number(1)
    round, attacks = press.number(2) or 0, press.number(3) if what in (plans.SEND, plans.SUBMIT) else 0
    if what == plans.SUBMIT:
        async with _keeping(request, written := _written(press, press.number(4))):
            values = f"{press.fields.get(plans.ACTION, '')} {press.fields.get(plans.ALSO, '')}".split()
            picks = [plans.picked(value, round, attacks or 0) for value in dict.fromkeys(values)]
            forced = replace(picks[0], also=tuple(picks[1:])) if picks else Typed(NO_ACTION, round=round)
            await _send(request, who, forced, written)
    elif what == plans.SEND:
        await _send(request, who, plans.picked(press.details[4], round, attacks or 0), None)
    elif what == plans.WITHDRAW:
        await _withdraw(request, who)
    else:
        await _look(request, press, what, int(press.values[0]) if what == plans.OPEN and press.values else who)


async def _look(request: Request, press: Press, what: str, who: int | None) -> None:
    chosen = None
    if what == plans.FORM and press.details[3]:
        chosen = plans.picked(press.details[3], 0, 0)
    elif what == plans.PICK:
        chosen = plans.picked(press.values[0], press.number(3) or 0, press.number(4) or 0)
    wanted = plans.aimed(press.details[3], press.values) if what == plans.AIM else chosen.intent if chosen else None
    outlook = await request.dispatcher.plans.outlook(request.caller, who, press.number(2) or 0, wanted)
    if what == plans.FORM:
        await request.reply.ask(plans.form(outlook, chosen))
    elif what != plans.AIM:
        await request.reply.show(plans.panel(outlook, chosen))
    elif outlook.wanted is None:
        await request.reply.show(plans.panel(outlook, notice=_OUT_OF_REACH))
    else:  # the panel that this draws is the first to show the outcome
        chosen = Picked(outlook.wanted.intent, outlook.wanted.stake, outlook.view.round, outlook.attacks)
        await request.reply.show(plans.panel(outlook, chosen))


async def write_pressed(request: Request, press: Press) -> None:
    service, what = request.dispatcher.emotes, press.details[0] if press.details else None
    if what != emotes.SEND:
        page = await service.opening(request.caller, narrating=what == emotes.NARRATE)
        await request.reply.ask(emotes.form(page) if isinstance(page, Page) else plans.form(page))
        return
    async with _keeping(request, written := _written(press, press.number(4))):
        move = PostEmote(len(written.text), press.number(1), press.number(2), press.number(3))
        await request.announce(await service.write(request.caller, move, written))


async def emote_pressed(request: Request, press: Press) -> None:
    service, caller, what, number = request.dispatcher.emotes, request.caller, press.details[0], press.number(1) or 0
    if what == emotes.TEXTS:
        await request.reply.private([emotes.texts(await service.unposted(caller))])
    elif what == emotes.LIST and not press.values:
        await request.reply.show(emotes.chooser(await service.recent(caller)))
    elif what == emotes.LIST:
        await request.reply.show(emotes.panel(await service.posted(caller, int(press.values[0]))))
    elif what == emotes.REMOVE:
        emote = await service.posted(caller, number)
        await _reword(request, emote.row.number, emote.row.message_ids, "", [emotes.TAKEN_DOWN])
    elif not press.fields:
        await request.reply.ask(emotes.mending(await service.to_mend(caller, number)))
    else:
        async with _keeping(request, written := _written(press, 0)):
            emote = await service.to_mend(caller, number, written.text)
            parts, messages = emotes.parts(emote.step, written.text), emote.row.message_ids
            if messages and len(parts) > len(messages):
                raise Refusal("mend_too_long")
            await _reword(request, number, messages, written.text, parts)


async def _reword(request: Request, number: int, messages: list[int], text: str, parts: list[Post]) -> None:
    """The channel first, so that a failure leaves the emote there to try again."""
    caller = request.caller
    await caller.require_awaited()
    shown = await request.dispatcher.outbox.controls.reword(caller.channel, messages, parts)
    if not shown and parts[0].icon:  # the link may be all that Discord minds
        bare = [replace(part, icon="") for part in parts]
        shown = await request.dispatcher.outbox.controls.reword(caller.channel, messages, bare)
    if messages and not shown:
        raise Refusal("emote_not_changed")
    await request.dispatcher.emotes.reword(caller, number, text)
    done = "Mended" if text else "Taken down"
    lost = "I have lost track of its message, so a moderator has to delete that by hand."
    await request.reply.show(Post(f"✅ {done}, in the story too." if messages else f"✅ {done} in the story. {lost}"))
