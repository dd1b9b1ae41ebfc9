"""The one way the rules say no."""


class Refusal(Exception):
    """A request that changes nothing. Its text is plain, and tells the member why and what to do instead."""

    gm = False  # set by whoever knows the reader: whether the text's secrets may be shown
