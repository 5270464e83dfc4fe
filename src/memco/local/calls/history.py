"""The latest episodes that called one tool."""

from collections import defaultdict
from functools import cached_property

from memco.local.calls import dealings
from memco.local.claims import Claim, Dated, Votes
from memco.local.recency import Window


class Entry:
    def __init__(self, dated: Dated) -> None:
        self.dated, self.dealings = dated, dealings.read(dated.notes)
        self.verdicts: dict[Claim, bool | None] = {}
        """Those that have been worked out."""

    @cached_property
    def words(self) -> set[str]:
        return self.dealings.words


class History:
    """A view of a tool's page."""

    reads = Dated

    def __init__(self) -> None:
        self._window = Window()
        self._entries: dict[Dated, Entry] = {}
        self.episodes = 0

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Dated):
            self._window.add(claim)
            self.episodes += 1
            for derived in ("latest", "arrivals"):
                vars(self).pop(derived, None)

    @cached_property
    def latest(self) -> list[Entry]:
        """The latest first."""
        self._entries = {each: self._entries.get(each) or Entry(each) for each in self._window.latest}
        return list(self._entries.values())

    @cached_property
    def arrivals(self) -> dict[tuple[str, bool | None], list[Entry]]:
        """The same, by the call before and the outcome."""
        found = defaultdict(list)
        for entry in self.latest:
            for after in entry.dealings.arrivals:
                found[after, entry.dealings.won].append(entry)
        return dict(found)
