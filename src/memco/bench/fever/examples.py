"""The worked examples: a train claim of each label, as the scripted player won it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from memco.bench.fever.claims import Claim
from memco.bench.fever.engine import MISSED, REFUTES, SUPPORTS, UNKNOWN
from memco.bench.game import Example, demonstrated

# Between them they show a search that is enough, a missed one that is repaired, and a look-up.
_WANTED = {
    REFUTES: ("Search", "Search", "Finish"),
    UNKNOWN: ("Search", "Lookup", "Finish"),
    SUPPORTS: ("Search", "Finish"),
}
_TRIED = 40  # claims of a label; each costs requests to a live encyclopedia
_STEPS = 4  # the scripted player takes no more: two searches, a look-up and its answer
_VERDICTS = {
    SUPPORTS: "The page says what the claim says, so the claim is true.",
    REFUTES: "The page says otherwise, so the claim is false.",
    UNKNOWN: "The page says nothing for or against the claim.",
}


def candidates(train: Sequence[Claim]) -> list[list[tuple[str, Example]]]:
    """For each label, won games with their claims' ids. Those of the wanted shape come first, and then the short."""
    return [sorted(_won(train, label), key=lambda each: _cost(each[1], shape)) for label, shape in _WANTED.items()]


def _won(train: Sequence[Claim], label: str) -> Iterator[tuple[str, Example]]:
    for claim in islice((claim for claim in train if claim.label == label), _TRIED):
        if example := demonstrated(*claim.begin(0, _STEPS)):
            seen = [example.opening, *[step.observation for step in example.steps]]
            yield claim.id, example.thinking(map(_thought, [step.action for step in example.steps], seen))


def _thought(action: str, last_seen: str) -> str:
    verb, _, argument = action.removesuffix("]").partition("[")
    if verb == "Search":
        return "" if last_seen.startswith(MISSED) else f"I need to read about {argument}."
    return _VERDICTS[argument] if verb == "Finish" else ""


def _cost(example: Example, shape: Sequence[str]) -> tuple[bool, int]:
    verbs = tuple(step.action.partition("[")[0] for step in example.steps)
    return verbs != shape, len(example.goal) + sum(len(step.observation) for step in example.steps)
