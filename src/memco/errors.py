"""The errors that a user can cause or must handle."""


class MemcoError(Exception):
    """Base of every error that MemCo raises on purpose."""


class InputError(MemcoError):
    """An argument or a file is not what the call needs. Nothing was changed."""


class ConflictError(MemcoError):
    """An episode id is already stored with another agent or other content."""

    def __init__(self, message: str, id: str = "") -> None:
        super().__init__(message)
        self.id = id
        """Empty if a server refused the episode."""


class StoreError(MemcoError):
    """The store cannot be opened, read or written."""


class AccessError(StoreError):
    """A server refuses the token: it is missing or revoked, or does not reach what was asked for."""


class ModelError(MemcoError):
    """A benchmark's model cannot be asked. The run stops, and nothing is scored as lost."""


class ReaderError(MemcoError):
    """A reader breaks its contract. `memco.check_reader` raises it."""
