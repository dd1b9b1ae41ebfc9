"""The one way the rules say no."""

from collections.abc import Callable
from typing import ParamSpec

P = ParamSpec("P")


class Refusal(Exception):
    """A request that changes nothing. Its text is plain, and tells the member why and what to do instead."""

    gm = False  # set by whoever knows the reader: whether the text's secrets may be shown


def allowed(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a check that changes nothing would pass."""
    try:
        check(*args, **kwargs)
    except Refusal:
        return False
    return True
