"""Storage failures, each carrying one plain sentence for the host."""


class StorageError(Exception):
    """The database cannot do what was asked."""


class Unavailable(StorageError):
    """The disk is full, the file is locked or the server is down. A write certainly did not happen."""


class Uncertain(StorageError):
    """The database failed while committing. The write may or may not have happened."""


class Unreadable(StorageError):
    """A stored value is damaged."""


class WriteConflict(StorageError):
    """The step's number is taken, its channel has another open encounter, or its encounter is gone."""


class Repeated(StorageError):
    """A step from the same interaction is already stored."""
