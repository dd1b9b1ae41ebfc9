"""Whether a suggested action is possible. The answer comes from the menus, so advice and menus cannot disagree."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Menu, MoveContext, Panel


def has_offer(menus: Iterable[Menu], *keys: str) -> bool:
    """Return whether the menus with these keys (by default, all) have a choice that is not blocked."""
    offers = (offer for menu in menus if not keys or menu.key in keys for offer in menu.offers)
    return not all(offer.blocked for offer in offers)


def has_unused_hit(card_menus: Iterable[Menu]) -> bool:
    """Return whether a combatant's card still offers an attack, or the action that takes its place."""
    return has_offer(card_menus, "attack", "use")


@dataclass(frozen=True, slots=True)
class OnOffer:
    """A deferred `has_offer` among a refusal's values. Building a menu raises refusals too, so it is resolved later."""

    who: int
    panel: Panel
    keys: tuple[str, ...] = ()
    stage: str = ""


def look_up_offers(refusal: Refusal, ctx: MoveContext) -> None:
    """Replace each `OnOffer` among a refusal's values with its answer."""
    for name, value in refusal.values.items():
        if isinstance(value, OnOffer):
            menus = ctx.rules.presentation.menus(ctx.fight, ctx.fight.get(value.who), value.panel, value.stage)
            refusal.values[name] = has_offer(menus, *value.keys)
