"""Work is counted and not timed, so that the same episode gets the same advice on any machine."""


class Exhausted(Exception):
    pass


class Effort:
    """One step of effort is to test whether one action can be taken."""

    def __init__(self, steps: int, whole: "Effort | None" = None) -> None:
        self._left, self._whole = steps, whole

    def half(self) -> "Effort":
        """A share whose spending also counts here."""
        return Effort(self._left // 2, self)

    def spend(self, steps: int) -> None:
        """Raises before the work is done, and so takes nothing."""
        if steps > self._left:
            raise Exhausted
        self._left -= steps
        if self._whole:
            self._whole.spend(steps)
