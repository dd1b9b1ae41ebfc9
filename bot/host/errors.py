"""The host's own kind of refusal."""


class HostError(Exception):
    """A command cannot go on. The message is one sentence that says what to do."""
