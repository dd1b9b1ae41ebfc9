"""What a player may do to their own character's sheet, and a sheet that is written with no fight."""

from collections.abc import Mapping

from bot.rules.core import engine, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.events import SheetProposed
from bot.rules.core.play import REHEARSAL, Play
from bot.rules.core.recruit import Recruit
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.settings import Sheets
from bot.rules.core.state import Combatant, Extras, Fight, Proposal, Side
from bot.rules.moves.joining import Add, write_sheet
from bot.rules.parsing.names import clean, fold


def personal(rules: AnyRules, sheet: Mapping[str, str]) -> dict[str, str]:
    """As much of it as a saved character keeps."""
    return {name: sheet[name] for name, field in rules.sheet.items() if field.personal and name in sheet}


def proposed(rules: AnyRules, fight: Fight, proposal: Proposal, *, alert: bool = False) -> SheetProposed:
    """With all that accepting it may leave in force. New stats or saves change only those that they name."""
    present, new = personal(rules, rules.read_sheet(fight, fight.get(proposal.who))), dict(proposal.fields)
    keeps = tuple((name, text) for name, text in present.items() if name not in new or "=" in text)
    return SheetProposed(proposal.who, proposal.token, proposal.fields, alert, keeps, proposal.extras)


def propose(play: Play, combatant: Combatant, sheet: Mapping[str, str], extras: Extras | None = None) -> None:
    """Replace the character's waiting sheet. The GMs are pinged unless they have this round's ping still to answer."""
    fight = play.fight
    waiting = [each for each in fight.proposals if each.who in fight.roster]
    alert = not play.actor.gm and all(each.token < fight.rolled_at for each in waiting)
    extras = extras or next((each.extras for each in waiting if each.who == combatant.id), None)
    new = Proposal(combatant.id, play.step, tuple(sheet.items()), extras)
    fight.proposals = (*(each for each in waiting if each.who != combatant.id), new)
    play.tell(proposed(play.rules, fight, new, alert=alert))


def news(play: Play, combatant: Combatant, sheet: Mapping[str, str]) -> dict[str, str]:
    """As much of it as the combatant does not have already."""
    present = play.rules.read_sheet(play.fight, combatant)
    return {name: text for name, text in sheet.items() if fold(text) != fold(present.get(name, ""))}


def is_met(play: Play, proposal: Proposal) -> bool:
    bearer = play.fight.roster.get(proposal.who)
    return bearer is not None and not proposal.extras and not news(play, bearer, dict(proposal.fields))


def left_to_players(fight: Fight, rules: AnyRules) -> bool:
    """Whether the GM has left sheets to the players. A server's default is also copied into fights that ignore it."""
    return fight.settings.sheets is Sheets.PLAYERS and "sheets" in rules.settings_used(fight.book)


def granted(play: Play) -> bool:
    return left_to_players(play.fight, play.rules)


def resizes(play: Play, combatant: Combatant, sheet: Mapping[str, str]) -> bool:
    """Whether writing this would change its maximum health, as a new role does."""
    present, health = play.rules.read_sheet(play.fight, combatant), play.rules.mechanics.sheet_health
    return health(play.fight, present) != health(play.fight, {**present, **sheet})


def require_may_write(play: Play, combatant: Combatant, sheet: Mapping[str, str]) -> None:
    """A frail role and then a sturdy one would heal the wounded."""
    if play.fight.round:
        play.require_gm("change_sheet_late")
    if not combatant.unhurt and resizes(play, combatant, sheet):
        play.require_gm("resize_the_wounded")


def rewritten(rules: AnyRules, sheet: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """A saved sheet with these changes, checked by writing it in a fight that is thrown away."""
    cleared = [name for name, typed in changes.items() if fold(typed) in ("", "none")]
    old, new = ({name: text for name, text in each.items() if name not in cleared} for each in (sheet, changes))
    unchecked = {name for name, field in rules.sheet.items() if field.needs_book}
    play = Play(rules.fight_type(rules=rules.key), rules, engine.no_dice, REHEARSAL)
    Add([Recruit("?", Side.PLAYERS)]).apply(play)
    [model] = play.fight.roster.values()
    for each in (old, new):
        write_sheet(play, [model], {name: text for name, text in each.items() if name not in unchecked})
    as_typed = {name: clean(text) for name, text in (old | new).items() if name in unchecked}
    written = personal(rules, rules.read_sheet(play.fight, model) | as_typed)
    if sum(map(len, written.values())) > limits.SAVED_SHEET:
        raise Refusal("sheet_too_long", most=limits.SAVED_SHEET)
    return written
