"""What some worlds put before every reply, though it tells nothing: the command again, or a count of steps."""

import re

_NUMBER = re.compile(r"\d{1,9}")
_COUNTS = re.compile(r"\W{0,9}(?:[^\W\d]{1,20}\W{0,3}\d{1,9}(?:/\d{1,9})?\W{0,3}?){1,3}[.:|)\]\n]\s*")
_MARKS = re.compile(r"\W{0,9}")
_FIRST = 2  # the highest count after one step


class Banners:
    """A number counts steps for as long as it has risen by one in every reply. A room's number soon does not."""

    def __init__(self) -> None:
        self._counts: set[tuple[int, int]] | None = None
        """What may be expected of the next reply: each number with its position."""

    def strip(self, action: str, reply: str) -> str:
        found = _COUNTS.match(reply)
        counts = set(enumerate(map(int, _NUMBER.findall(found[0] if found else ""))))
        counts = {each for each in counts if (each[1] <= _FIRST if self._counts is None else each in self._counts)}
        self._counts = {(at, count + 1) for at, count in counts}
        reply = reply[found.end() :] if found and counts else reply
        first, _, rest = reply.partition("\n")
        prompt, echo, after = first.rpartition(action) if action else ("", "", "")
        return rest if rest and echo and _MARKS.fullmatch(prompt + after) else reply
