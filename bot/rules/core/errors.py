"""The exceptions with which the rules refuse a request."""

from collections.abc import Callable
from typing import ParamSpec

P = ParamSpec("P")


class Refusal(Exception):
    """A refused request: the name of a template in `bot.text`, and the values that fill it."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template, self.values = template, values
        self.line: int | None = None  # of an imported file


class NeedsConfirmation(Refusal):
    """Raised when a button would cost someone something, so that the member is asked to confirm."""


def allowed(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Return whether a check without side effects passes."""
    try:
        check(*args, **kwargs)
    except Refusal:
        return False
    return True
