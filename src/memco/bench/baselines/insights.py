"""G-Memory's insights: rules that gain and lose score, and that know the tasks for and against them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from memco.bench.baselines.replies import Command

# The source's settings.
_NEW = 2  # the score that an insight starts with
_AGREED = 1  # gained by agreement or an edit
_DOUBTED, _DOUBTED_IN_A_CROWD = -1, -3  # gained by a vote for removal
_CROWD = 10  # insights, from which removal counts for more
_WON, _LOST = 1, -2  # gained by an insight that was shown
_SHOWN = 3


@dataclass(eq=False)
class Insight:
    text: str
    score: int = _NEW
    support: set[int] = field(default_factory=set)
    against: set[int] = field(default_factory=set)


class Insights:
    def __init__(self) -> None:
        self.held: list[Insight] = []

    def about(self, tasks: set[int]) -> list[Insight]:
        return [each for each in self.held if tasks & (each.support | each.against)]

    def best(self, tasks: set[int]) -> list[Insight]:
        def rank(each: Insight) -> tuple[int, int, int]:
            return -len(tasks & each.support), len(tasks & each.against), -each.score

        return sorted(self.held, key=rank)[:_SHOWN]

    def credit(self, shown: Sequence[Insight], won: bool) -> None:
        for insight in shown:
            insight.score += _WON if won else _LOST
        self._prune()

    def revise(self, edits: Sequence[Command], listed: Sequence[Insight], tasks: set[int]) -> None:
        """Applies the edits that a comparison of `tasks` gave. Only the first edit of each insight counts."""
        doubt = _DOUBTED_IN_A_CROWD if len(self.held) >= _CROWD else _DOUBTED
        edited: list[Insight] = []
        for verb, text, target in edits:
            insight = self._saying(text) if verb == "add" else listed[target]
            if insight is None:
                insight = Insight(text, support=set(tasks))
                self.held.append(insight)
            elif insight in edited:
                continue
            elif verb == "remove":
                insight.score += doubt
                insight.against |= tasks
            else:
                insight.score += _AGREED
                insight.support |= tasks
                insight.text = text if verb == "edit" and text else insight.text
            edited.append(insight)
        self._prune()

    def grouped(self, clusters: Sequence[int]) -> list[list[Insight]]:
        """Each insight goes with the cluster that holds most of its support. `clusters` has a label for each task."""
        groups: dict[int, list[Insight]] = {}
        for insight in self.held:
            [(cluster, _)] = Counter(clusters[task] for task in sorted(insight.support)).most_common(1)
            groups.setdefault(cluster, []).append(insight)
        return list(groups.values())

    def merge(self, group: Sequence[Insight], texts: Sequence[str]) -> None:
        """Replaces the group. Each new insight has the group's tasks and its best score."""
        self.held = [each for each in self.held if each not in group]
        for text in texts:
            if (merged := self._saying(text)) is None:
                self.held.append(merged := Insight(text, score=0))
            for each in group:
                merged.score = max(merged.score, each.score)
                merged.support |= each.support
                merged.against |= each.against

    def _saying(self, text: str) -> Insight | None:
        return next((each for each in self.held if each.text.casefold() == text.casefold()), None)

    def _prune(self) -> None:
        self.held = [each for each in self.held if each.score > 0]
