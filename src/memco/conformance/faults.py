"""What a check raises."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 160  # an observation may run to megabytes


class Fault(Exception):
    def __init__(self, where: str, what: str, remedy: str) -> None:
        super().__init__(f"{where}: {what}. {remedy}.")
        self.remedy = remedy


def shown(value: object) -> str:
    return _SHORT.repr(value)


@contextmanager
def calling(where: str, call: str, remedy: str = "It must take whatever an agent may do or see") -> Iterator[None]:
    """Blame an exception on the reader's method."""
    try:
        yield
    except Fault:
        raise
    except Exception as error:
        raise Fault(where, f"{call} raised {type(error).__name__}: {shown(str(error))}", remedy) from error
