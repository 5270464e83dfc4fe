"""Simple ways to name the next tool, which memory has to beat to be worth having."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from heapq import nlargest
from operator import attrgetter

from memco.replay.likeness import Cosine, Overlap
from memco.replay.moments import Made, Moment

_VOTERS = 5  # of 1, 5 and 10, the best on AgentDojo and within a point of the best on tau-bench
_FLOOR = 1e-6  # neighbours that share no word still vote

Choices = dict[str, Counter[str]]
"""The tools that were called after each text."""


class PreviousTool:
    """The tool that most often followed the last one."""

    def __init__(self, seen: Iterable[Made]) -> None:
        self._after: Choices = defaultdict(Counter)
        self._overall: Counter[str] = Counter()
        for moment, call, _ in seen:
            self._after[moment.previous][call.name] += 1
            self._overall[call.name] += 1

    def guess(self, moment: Moment) -> str | None:
        return _best(self._after.get(moment.previous, {}), moment) or _best(self._overall, moment)


class Neighbours:
    """Among calls made in the same situation, those whose user's words are most alike vote."""

    def __init__(
        self,
        seen: list[Made],
        text: Callable[[Moment], str],
        situation: Callable[[Moment], Hashable],
        measure: type[Overlap | Cosine],
        voters: int,
    ) -> None:
        self._text, self._situation, self._voters = text, situation, voters
        self._choices: dict[Hashable, Choices] = defaultdict(lambda: defaultdict(Counter))
        for moment, call, _ in seen:
            for key in (situation(moment), None):
                self._choices[key][text(moment)][call.name] += 1
        self._measure = measure(list(self._choices[None]))

    def guess(self, moment: Moment) -> str | None:
        likeness = self._measure.to(self._text(moment))
        for key in (self._situation(moment), None):
            choices, votes = self._choices.get(key, {}), defaultdict[str, float](float)
            usable = (text for text, tools in choices.items() if moment.offered is None or _best(tools, moment))
            for text in nlargest(self._voters, usable, key=likeness):
                for tool, count in choices[text].items():
                    votes[tool] += (likeness(text) + _FLOOR) * count / choices[text].total()
            if votes:
                return _best(votes, moment)
        return None


def train(successful: list[Made], every: list[Made]) -> dict[str, PreviousTool | Neighbours]:
    """Counts do best from successful runs alone, and neighbours from every run."""
    return {
        "previous_tool": PreviousTool(successful),
        "nearest_neighbour": Neighbours(every, attrgetter("everything"), attrgetter("previous"), Overlap, 1),
        "five_neighbours": Neighbours(every, attrgetter("latest"), attrgetter("previous", "prompted"), Cosine, _VOTERS),
    }


def _best(votes: Mapping[str, float], moment: Moment) -> str | None:
    offered = [tool for tool in votes if moment.offered is None or tool in moment.offered]
    return max(offered, key=votes.__getitem__, default=None)
