"""/character, with its panel and its forms."""

from dataclasses import replace

from discord import app_commands
from msgspec import structs

from bot.cogs import autocomplete
from bot.cogs.abilities import OPTION, keeping_form, keeping_option, reopen
from bot.cogs.base import RULE_TITLES, BaseCog, Inputs, UnknownComponent, given, handle, option, subcommand
from bot.delivery.dispatcher import Request, error_reply
from bot.rules.moves.load_character import AcceptProposals
from bot.rules.parsing.names import fold
from bot.service.characters import FIELDS, Changes, Character
from bot.storage.errors import StorageError
from bot.text.combatants import name_of
from bot.views import characters as views
from bot.views import ids, sheet_approval

_named = option("name", "One of your saved characters", autocomplete.saved)
_SAVED = "💾 Saved."
_REJECTED = "⚠️ Discord would not show its portrait. Try another link."


class CharacterCog(BaseCog):
    group = app_commands.Group(
        name="character", description="Your own characters, saved on this server to use in any fight"
    )

    @subcommand(group, "Save a character for future fights, or edit one; type none to clear a field")
    @option(
        "name",
        "By default your only saved character, or yours in this fight, or your display name",
        autocomplete.saved_or_played,
    )
    @option("type", "Its damage type, such as silver", autocomplete.damage_types)
    @option("bonus", "Added to each of its rolls; under d20, to its attack rolls")
    @option("damage", "Damage of its normal hit: a number or dice")
    @option("stats", "Such as attack=2, defence=-1, magic=d12; under d20, str=2, dex=1", autocomplete.stats)
    @option("role", "One of a rulebook's roles, or several", autocomplete.roles)
    @option("abilities", OPTION)
    @option("portrait", "An https link to a picture, shown beside its emotes")
    @option("rules", "Which rules the numbers are for; by default those of the fight here", choices=RULE_TITLES)
    async def save(
        self,
        request: Request,
        name: str | None = None,
        type: str | None = None,
        bonus: int | None = None,
        damage: str | None = None,
        stats: str | None = None,
        role: str | None = None,
        abilities: str | None = None,
        portrait: str | None = None,
        rules: str | None = None,
    ) -> None:
        sheet = given(bonus=bonus, damage=damage, stats=stats, role=role, abilities=abilities)
        async with keeping_option(request, name, abilities, saving=True):
            await _save(request, name, Changes(type, portrait, sheet, rules))

    @subcommand(group, "See and change your saved characters, privately")
    @_named
    async def show(self, request: Request, name: str | None = None) -> None:
        await _show(request, await self.dispatcher.characters.find(request.caller, name) if name else None)

    @subcommand(group, "Delete a saved character; it stays in any fight that it has joined")
    @_named
    async def delete(self, request: Request, name: str) -> None:
        await request.reply.private(views.deleted(await self.dispatcher.characters.delete(request.caller, name)))


async def _save(request: Request, name: str | None, changes: Changes) -> None:
    known = {each.id for each in await request.dispatcher.characters.own(request.caller)}
    saved = await request.dispatcher.characters.save(request.caller, name, changes)
    await _show(request, saved, _SAVED if saved.id in known else "💾 Saved as a new character.")


async def _show(request: Request, shown: Character | None, notice: str = "") -> None:
    """Show the character panel, by default for the member's only character or the one that they are playing."""
    own = await request.dispatcher.characters.own(request.caller)
    view = await request.latest_view()
    playing = (each for each in own if len(own) == 1 or (view and view.playing_as(request.member, each.name)))
    shown = shown or next(playing, None)
    post = views.panel(own, shown, view, request.member, notice)
    await request.reply.show(post)
    if post.icon and not request.reply.answered:
        await request.reply.show(replace(post, content=f"{post.content}\n{_REJECTED}".strip(), icon=""))


@handle.register
async def _pressed(
    button: ids.ShowCharacter | ids.DeleteCharacter | ids.UseCharacter, request: Request, inputs: Inputs
) -> None:
    service, caller = request.dispatcher.characters, request.caller
    match button:
        case ids.ShowCharacter():
            await _show(request, await service.picked(caller, inputs.value) if inputs.values else None)
        case ids.DeleteCharacter():
            await request.reply.show(*views.deleted(await service.delete(caller, id=button.character)))
        case ids.UseCharacter():
            step, used = await service.bring_sheet(caller, button.character, borrowing=button.borrow)
            view = request.view_of(step)
            await request.announce(step, [*views.left_out(used, view), *views.type_kept(used, view, request.member)])


@handle.register
async def _form(pressed: ids.CharacterForm, request: Request, inputs: Inputs) -> None:
    service, caller, form = request.dispatcher.characters, request.caller, structs.replace(pressed, retry=False)
    if form.rules and form.start >= len(FIELDS.get(form.rules, ())):
        raise UnknownComponent
    if inputs.fields:
        await _submit(request, form, inputs.fields)
        return
    character = await service.picked(caller, form.character) if form.character else await _new_character(request)
    kept = await service.kept(caller, ids.encode(form)) if pressed.retry else {}
    await request.reply.ask(views.form(character, form, kept))


async def _new_character(request: Request) -> Character:
    """Return the defaults of the new character form: an unsaved character that the member plays, if any."""
    saved = {fold(each.name) for each in await request.dispatcher.characters.own(request.caller)}
    playing = view.owned_by(request.member) if (view := await request.latest_view()) else []
    unsaved = (Character(name_of(each), each.type) for each in playing if fold(name_of(each)) not in saved)
    return next(unsaved, Character("" if saved else request.caller.name))


async def _submit(request: Request, form: ids.CharacterForm, typed: dict[str, str]) -> None:
    service, caller, key = request.dispatcher.characters, request.caller, ids.encode(form)
    if form.rules:
        changes = Changes(sheet=typed, rules=form.rules)
    else:
        changes = Changes(typed.get("type"), typed.get("portrait"))
    try:
        character = await service.submit(caller, form.character, typed.get("name"), changes)
    except Exception as error:
        try:
            await service.keep(caller, key, typed)
            kept = True
        except StorageError:
            kept = False
        await request.reply.private(views.refused(error_reply(error), form, typed, kept=kept))
        return
    await service.drop_kept(caller, key)
    await _show(request, character, _SAVED)


@handle.register
async def _abilities_form(form: ids.SavedAbilitiesForm, request: Request, inputs: Inputs) -> None:
    if not inputs.fields:
        await reopen(request, form)
        return
    async with keeping_form(request, form, inputs):
        sheet = given(abilities=inputs.fields.get("abilities", ""))
        await _save(request, inputs.fields.get("name", "").strip() or None, Changes(sheet=sheet))


@handle.register
async def _accept(button: ids.AcceptSheets, request: Request, inputs: Inputs) -> None:
    if button.tokens:
        await request.play(AcceptProposals(list(button.tokens)))
    else:
        step = await request.dispatcher.fights.current_as_gm(request.caller, "accept_sheets", still_open=True)
        await request.reply.private(sheet_approval.listing(request.view_of(step)))
