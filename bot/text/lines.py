"""A line of text, before Discord's Markdown."""

from msgspec import Struct


class Line(Struct, frozen=True):
    """Its head is shown bold."""

    head: str = ""
    detail: str = ""
    icon: str = ""
    pings: tuple[int, ...] = ()  # members to ping
    member: int | None = None  # a member to show at the end, without a ping
    hint: str = ""  # on using the bot, which a game's chat has no use for
    react: bool = False  # worth a React button
    act: bool = False  # worth an Act button
    write: bool = False  # worth a Write button, for someone who gets no card
    end: bool = False  # worth the button that ends the fight
    resume: bool = False  # worth the button that ends a hold
    absent: tuple[int, ...] = ()  # characters whose time ran out, each worth a button to mark them away
    back: int | None = None  # a combatant gone away, worth a Back button
    menu: int | None = None  # a combatant with more to do, whose card's menu is worth repeating
    proposal: int | None = None  # the token of the sheet that it shows, worth a button to accept it
    attack: int | None = None  # the attack it tells of, which a card's briefing tells better

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.head, self.detail, self.hint)))
