"""The splits of `memco bench fever`. Each topic of claims has an agent."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from memco.bench.cases import Case
from memco.bench.fever import examples
from memco.bench.fever.claims import Claim, check_folder, read_claims
from memco.bench.fever.corpus import Corpus
from memco.bench.fever.engine import MANUAL, SUPPORTS
from memco.bench.fever.pages import Encyclopedia
from memco.bench.game import Example
from memco.bench.splits import Experience, Split, Task, both_ways, by_domain, labelled, shuffled
from memco.reading import CallReader

NAMES = ("paper", "dev")
_DEV = 0.3  # of each agent's train claims; with the paper's, as many as its test has


class Fever:
    def __init__(self, root: Path, live: Encyclopedia | None = None) -> None:
        check_folder(root)
        self._root, self._source = root, str(live or "offline")
        self._train, self._test = read_claims(root, live or Corpus.open(root / "pages.jsonl"))
        pools = by_domain(self._train).values()
        self._dev = [claim for pool in pools for claim in pool[round(len(pool) * (1 - _DEV)) :]]
        self._not_dev = [claim for pool in pools for claim in pool[: round(len(pool) * (1 - _DEV))]]

    def inputs(self) -> dict[str, object]:
        return {"claims": str(self._root.resolve()), "pages": self._source}

    def splits(self, case: Case) -> list[Split]:
        labels = case.splits or (["paper"] if case.has_model else both_ways("paper"))
        return labelled(labels, NAMES, partial(self._split, case.demonstrations))

    def _split(self, count: int, name: str) -> Split:
        train, tasks = (self._train, self._test) if name == "paper" else (self._not_dev, self._dev)
        pools = [pool[:count] for pool in by_domain(train).values()]
        return Split(
            name,
            Experience(name, "demos, label-blind", partial(shuffled, pools)),
            tasks,
            list(by_domain([*train, *tasks])),
            examples=self._examples,
            reader=CallReader(),
            manual=MANUAL,
            can_be_lost=True,
            references={f"always {SUPPORTS}": _supported(tasks)},
        )

    def _examples(self, task: Task, seed: int) -> list[Example]:
        """A train claim is never its own example, which would give its label away."""
        others = ([example for id, example in won if id != task.id] for won in self._candidates)
        return [each[0] for each in others if each]

    @cached_property
    def _candidates(self) -> list[list[tuple[str, Example]]]:
        return examples.candidates(self._not_dev)


def _supported(claims: Sequence[Claim]) -> set[str]:
    return {claim.id for claim in claims if claim.label == SUPPORTS}
