"""Work is counted and not timed, so that the same episode gets the same advice on any machine."""


class Exhausted(Exception):
    pass


class Effort:
    """One step of effort is to test whether one action can be taken."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise Exhausted
