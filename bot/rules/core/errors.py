"""The one way the rules say no."""

from collections.abc import Callable
from typing import ParamSpec

P = ParamSpec("P")


class Refusal(Exception):
    """A request that changes nothing: the name of a template in `bot.text`, and the values that fill it."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template, self.values = template, values
        self.line: int | None = None  # of an imported file


class NeedsConfirmation(Refusal):
    """A tap would cost someone something. It is asked about, and goes through once the member is sure."""


def allowed(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a check that changes nothing would pass."""
    try:
        check(*args, **kwargs)
    except Refusal:
        return False
    return True
