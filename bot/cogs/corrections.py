"""The handlers of the Correct panel."""

from bot.cogs.base import Inputs, handle
from bot.delivery.dispatcher import Request
from bot.rules.core.corrections import Correctable
from bot.rules.core.errors import Refusal
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.corrections import Correct, StaleCorrection
from bot.rules.view import FightView
from bot.text.refusals import explain
from bot.views import corrections as views
from bot.views import ids
from bot.views.ids import CorrectionStep

_MOST_DIGITS = 9


@handle.register
async def _pressed(
    pressed: ids.ListCorrections | ids.CorrectionMenu | ids.Correction, request: Request, inputs: Inputs
) -> None:
    view = request.view_of(await request.dispatcher.fights.current_as_gm(request.caller, "amend", still_open=True))
    try:
        match pressed:
            case ids.ListCorrections():
                await request.reply.show(views.listing(view, pressed.page or 0))
            case ids.CorrectionMenu():
                await request.reply.show(views.choices(view, _entry(view, inputs.value)))
            case ids.Correction(step=CorrectionStep.SHOW):
                await request.reply.show(views.choices(view, _entry(view, pressed.key), pressed.page))
            case ids.Correction(step=CorrectionStep.ROLL | CorrectionStep.DAMAGE) if not inputs.fields:
                await request.reply.ask(views.number_form(view, _entry(view, pressed.key), pressed))
            case ids.Correction():
                await request.play(Correct(pressed.key, _change(pressed.step, inputs)))
    except StaleCorrection as stale:
        await request.reply.show(views.listing(await request.view(), notice=explain(stale)))


def _entry(view: FightView, key: str) -> Correctable:
    if (found := next((each for each in view.corrections() or () if each.key == key), None)) is None:
        raise StaleCorrection
    return found


def _change(step: CorrectionStep, inputs: Inputs) -> Amend:
    match step:
        case CorrectionStep.TARGET:
            return Amend(target=tuple(map(int, inputs.values)) if inputs.values[1:] else int(inputs.value))
        case CorrectionStep.ROLL:
            return Amend(roll=_number(inputs))
        case CorrectionStep.DAMAGE:
            return Amend(damage=_number(inputs))
    return Amend(cancel=step is CorrectionStep.CANCEL, reset_damage=step is CorrectionStep.RESET_DAMAGE)


def _number(inputs: Inputs) -> int:
    typed = (inputs.text or "").strip()
    if not typed.isdecimal() or len(typed) > _MOST_DIGITS:
        raise Refusal("correction_number")
    return int(typed)
