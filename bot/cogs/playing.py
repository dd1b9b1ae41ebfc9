"""Joining a fight and advancing it: /join, /preroll, /next, /away and /undo."""

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, command, handle, option
from bot.delivery.dispatcher import Request
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Claimed
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.rules.moves.add_combatants import JoinFight, NeedsSide, Unclaimed
from bot.rules.moves.rounds import DraftRound, PastedRolls, RollRound
from bot.rules.moves.turns import EndTurn, GiveTurn, MarkAway
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.names import checked_text
from bot.rules.preroll.pasted_rolls import ReadRolls
from bot.views import characters, duels, ids, pasted_rolls
from bot.views.round_review import review as draft_view

_SIDES = {Side.PLAYERS.value: "side A (players)", Side.ENEMIES.value: "side B (enemies)"}


async def _join(request: Request, move: JoinFight, saved: str = "") -> None:
    try:
        step, character = await request.dispatcher.characters.join(request.caller, move, saved)
    except Unclaimed:
        await _ask_who_joins(request, move.side, damage_type(move.type or "") or "")
        return
    except NeedsSide:
        await _ask_which_side(request, move, saved)
        return
    view = request.view_of(step)
    await request.announce(step, characters.left_out(character, view) if character else ())
    events = () if character else step.seen_by(Reader.EVERYONE).events
    if claimed := [event.who for event in events if isinstance(event, Claimed)]:
        saved_ones = await request.dispatcher.characters.joinable(request.caller)
        await request.reply.private(characters.offer(saved_ones, view, request.member, claimed[0]))


async def _ask_which_side(request: Request, move: JoinFight, saved: str) -> None:
    view, kind = await request.view(), damage_type(move.type or "") or ""
    name = "" if move.name is None else checked_text(move.name)
    again = (
        ids.JoinSaved(view.encounter, saved, Side.PLAYERS, kind)
        if saved
        else ids.Join(view.encounter, Side.PLAYERS, kind, name)
    )
    if not ids.fits(again):
        raise Refusal("needs_side")
    await request.reply.show(duels.side_question(view, again))


async def _ask_who_joins(request: Request, side: Side | None, typed_type: str = "", page: int = 0) -> None:
    saved = await request.dispatcher.characters.joinable(request.caller)
    await request.reply.show(
        characters.join_menu(await request.view(), request.caller.name, side, typed_type, page, saved)
    )


async def _read_rolls(request: Request, move: ReadRolls) -> PastedRolls:
    """Run the move without storing a step."""
    fights = request.dispatcher.fights
    fights.played(await fights.current(request.caller), request.caller, move)
    return move.result


async def _roll_round(
    request: Request, text: str, token: int | None = None, *, force: bool = False, review: bool = False
) -> None:
    pasted = await _read_rolls(request, ReadRolls(text, force, token)) if text else PastedRolls()
    if review or pasted.needs_review:
        view = await request.play_quietly(DraftRound(pasted.rolls, force, token))
        await request.reply.show(draft_view(view, notes=pasted_rolls.notes(view, pasted)))
        return
    step = await request.dispatcher.fights.play(request.caller, RollRound(pasted.rolls, force, token))
    await request.announce(step, discreet=pasted.from_chat)
    if notes := pasted_rolls.notes(request.view_of(step), pasted):
        await request.emit(notes)


class PlayingCog(BaseCog):
    @command("Join the fight, or add another character of your own")
    @option(
        "name", "Your character's name; by default your saved character, or your display name", autocomplete.joinable
    )
    @option("type", "Your damage type, such as silver", autocomplete.damage_types)
    @option("side", "In a duel: which side you join", choices=_SIDES)
    async def join(
        self, request: Request, name: str | None = None, type: str | None = None, side: str | None = None
    ) -> None:
        await _join(request, JoinFight(name, request.caller.name, type, side=Side(side) if side else None))

    @command("GM: roll the next round")
    @option("rolls", "Set rolls yourself: Ana=14, Lord=17>Ana, or paste game chat. Under d20: players=15, enemies=7")
    @option("force", "End the current round early")
    @option("review", "Preview the round privately first, and change enemy targets")
    async def preroll(
        self, request: Request, rolls: str | None = None, force: bool = False, review: bool = False
    ) -> None:
        await _roll_round(request, rolls or "", force=force, review=review)

    @command("End the turn, and ping whoever is next", name="next")
    @option("to", "GM: give the turn to this character. Under d20 a player can name an ally", autocomplete.anyone)
    async def next_turn(self, request: Request, to: str | None = None) -> None:
        if to is None:
            await request.play(EndTurn(found=await self.dispatcher.fights.turn_on_arrival(request.caller.channel)))
        else:
            await request.play(GiveTurn(to))

    @command("Step away: your turns are skipped until you act again")
    @option("back", "Come back instead")
    async def away(self, request: Request, back: bool = False) -> None:
        await request.play(MarkAway(not back))

    @command("Undo the last change, if it was yours; a GM can undo anyone's")
    async def undo(self, request: Request) -> None:
        await request.undo()


@handle.register
async def _paste_rolls(pressed: ids.OpenRollsForm | ids.RollsForm, request: Request, inputs: Inputs) -> None:
    if isinstance(pressed, ids.OpenRollsForm):
        await _read_rolls(request, ReadRolls("", token=pressed.token))
        await request.reply.ask(pasted_rolls.form(await request.view(), pressed.token))
    else:
        request.sure = True  # any confirmation was asked for before the form opened, so that no text is lost
        await _roll_round(request, inputs.text or " ", pressed.token)


@handle.register
async def _join_pressed(
    pressed: ids.Join | ids.JoinPage | ids.JoinNew | ids.JoinUnclaimed | ids.JoinSaved, request: Request, inputs: Inputs
) -> None:
    name, side = request.caller.name, pressed.side
    match pressed:
        case ids.Join():
            await _join(request, JoinFight(pressed.name or None, name, pressed.damage_type or None, side=side))
        case ids.JoinPage():
            await _ask_who_joins(request, side, page=pressed.page)
        case ids.JoinNew():
            await _join(request, JoinFight(None, name, pressed.damage_type or None, new=True, side=side))
        case ids.JoinUnclaimed():
            await _join(request, JoinFight(None, name, pressed.damage_type or None, int(inputs.value), side=side))
        case ids.JoinSaved():
            move = JoinFight(None, name, pressed.damage_type or None, side=side)
            await _join(request, move, pressed.character or inputs.value)
