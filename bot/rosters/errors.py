"""A roster that cannot be read."""


class RosterError(Exception):
    """Its text is plain, and tells the GM what is wrong and how to mend it."""
