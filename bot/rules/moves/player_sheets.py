"""What a player may do to their own character's sheet, and a sheet that is written with no fight."""

from collections.abc import Mapping

from bot.rules.core import engine, limits
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.events import SheetProposed
from bot.rules.core.interfaces import SIMULATION, AnyRules, MoveContext
from bot.rules.core.settings import SheetMode
from bot.rules.core.state import Combatant, Extras, Fight, SheetProposal, Side
from bot.rules.moves.add_combatants import Add, write_sheet
from bot.rules.parsing.names import clean, fold


def personal(rules: AnyRules, sheet: Mapping[str, str]) -> dict[str, str]:
    """As much of it as a saved character keeps."""
    return {name: sheet[name] for name, field in rules.sheet.items() if field.personal and name in sheet}


def proposed(rules: AnyRules, fight: Fight, proposal: SheetProposal, *, alert: bool = False) -> SheetProposed:
    """With all that accepting it may leave in force. New stats or saves change only those that they name."""
    present, new = personal(rules, rules.read_sheet(fight, fight.get(proposal.who))), dict(proposal.fields)
    keeps = tuple((name, text) for name, text in present.items() if name not in new or "=" in text)
    return SheetProposed(proposal.who, proposal.token, proposal.fields, alert, keeps, proposal.extras)


def propose(ctx: MoveContext, combatant: Combatant, sheet: Mapping[str, str], extras: Extras | None = None) -> None:
    """Replace the character's waiting sheet. The GMs are pinged unless they have this round's ping still to answer."""
    fight = ctx.fight
    waiting = [each for each in fight.proposals if each.who in fight.roster]
    alert = not ctx.actor.gm and all(each.token < fight.rolled_at for each in waiting)
    extras = extras or next((each.extras for each in waiting if each.who == combatant.id), None)
    new = SheetProposal(combatant.id, ctx.step, tuple(sheet.items()), extras)
    fight.proposals = (*(each for each in waiting if each.who != combatant.id), new)
    ctx.emit(proposed(ctx.rules, fight, new, alert=alert))


def news(ctx: MoveContext, combatant: Combatant, sheet: Mapping[str, str]) -> dict[str, str]:
    """As much of it as the combatant does not have already."""
    present = ctx.rules.read_sheet(ctx.fight, combatant)
    return {name: text for name, text in sheet.items() if fold(text) != fold(present.get(name, ""))}


def is_met(ctx: MoveContext, proposal: SheetProposal) -> bool:
    bearer = ctx.fight.roster.get(proposal.who)
    return bearer is not None and not proposal.extras and not news(ctx, bearer, dict(proposal.fields))


def left_to_players(fight: Fight, rules: AnyRules) -> bool:
    """Whether the GM has left sheets to the players. A server's default is also copied into fights that ignore it."""
    return fight.settings.sheets is SheetMode.PLAYERS and "sheets" in rules.settings_used(fight.book)


def granted(ctx: MoveContext) -> bool:
    return left_to_players(ctx.fight, ctx.rules)


def resizes(ctx: MoveContext, combatant: Combatant, sheet: Mapping[str, str]) -> bool:
    """Whether writing this would change its maximum health, as a new role does."""
    present, health = ctx.rules.read_sheet(ctx.fight, combatant), ctx.rules.mechanics.sheet_health
    return health(ctx.fight, present) != health(ctx.fight, {**present, **sheet})


def require_may_write(ctx: MoveContext, combatant: Combatant, sheet: Mapping[str, str]) -> None:
    """A frail role and then a sturdy one would heal the wounded."""
    if ctx.fight.round:
        ctx.require_gm("change_sheet_late")
    if not combatant.unhurt and resizes(ctx, combatant, sheet):
        ctx.require_gm("resize_the_wounded")


def rewritten(rules: AnyRules, sheet: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """A saved sheet with these changes, checked by writing it in a fight that is thrown away."""
    cleared = [name for name, typed in changes.items() if fold(typed) in ("", "none")]
    old, new = ({name: text for name, text in each.items() if name not in cleared} for each in (sheet, changes))
    unchecked = {name for name, field in rules.sheet.items() if field.needs_book}
    ctx = MoveContext(rules.fight_type(rules=rules.key), rules, engine.no_dice, SIMULATION)
    Add([CombatantSpec("?", Side.PLAYERS)]).apply(ctx)
    [model] = ctx.fight.roster.values()
    for each in (old, new):
        write_sheet(ctx, [model], {name: text for name, text in each.items() if name not in unchecked})
    as_typed = {name: clean(text) for name, text in (old | new).items() if name in unchecked}
    written = personal(rules, rules.read_sheet(ctx.fight, model) | as_typed)
    if sum(map(len, written.values())) > limits.SAVED_SHEET:
        raise Refusal("sheet_too_long", most=limits.SAVED_SHEET)
    return written
