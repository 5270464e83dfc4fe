"""The statistics on one goal's page, and what several signs say together."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from memco.local.claims import Claim, Votes
from memco.local.errands.claims import Errand, Exit, Gate, Haunt, Order, Partner, Passage, Spot
from memco.local.errands.notes import sign

Outcome = TypeVar("Outcome", bound=Hashable)
_LIKELIEST = 12  # outcomes of one sign that are weighed
_SHARPNESS = 3  # how much more a sign counts for having always had the same outcome


class Lore:
    def __init__(self) -> None:
        self.errands: Counter[Errand] = Counter()
        self.partners: dict[tuple[str, int], Counter[int]] = defaultdict(Counter)
        self.haunts: dict[int, Counter[Spot]] = defaultdict(Counter)
        self.passages: dict[int, Counter[int]] = defaultdict(Counter)
        self.places: set[int] = set()
        self.exits: Counter[str] = Counter()
        self.gates: Counter[int] = Counter()
        self.latched = 0
        self.actions: Counter[str] = Counter()
        """The wins that had each among their errands."""
        self._probes: Counter[str] = Counter()

    def count(self, claim: Claim, votes: Votes) -> None:
        match claim:
            case Errand() if votes.support:
                self.errands[claim] += votes.support
            case Order() if claim.template == claim.earlier and not claim.on_one_thing:
                self.actions[claim.template] += votes.support + votes.against
            case Partner():
                self.partners[claim.template, claim.sign][claim.name] += votes.support
            case Haunt():
                self.haunts[claim.sign][claim.spot] += votes.support
                self._probes.update([claim.spot.probe] if claim.spot.holder else [])
            case Passage():
                self.passages[claim.sign][claim.place] += votes.support
                self.places.add(claim.place)
            case Exit():
                self.exits[claim.template] += votes.support
            case Gate():
                self.gates[claim.sign] += votes.support
                self.latched += votes.support * claim.is_latch

    def chosen(self, errand: Errand, by: int | None = None) -> Counter[int]:
        """The partners of an errand's step, for things with a sign or else with its cue."""
        key = errand.step.template, sign(sign(*errand.cue) if by is None else by, errand.slot)
        return self.partners.get(key) or Counter()

    def is_probe(self, template: str) -> bool:
        """Whether an action has brought things out of others."""
        return template in self._probes and template not in self.exits


def agreement(outcomes: Mapping[Outcome, int]) -> float:
    """The chance that two cases of a sign have the same outcome. One case alone gives a half."""
    total = sum(outcomes.values())
    return (sum(times * (times - 1) for times in outcomes.values()) + 1) / (total * (total - 1) + 2) if total else 0.0


def blend(signs: Iterable[Counter[Outcome] | None]) -> dict[Outcome, float]:
    """The chance of each outcome, going most by the signs that have been most telling."""
    chances: dict[Outcome, float] = defaultdict(float)
    for outcomes in filter(None, signs):
        weight = agreement(outcomes) ** _SHARPNESS / outcomes.total()
        for outcome, times in sorted(outcomes.items(), key=lambda each: (-each[1], each[0]))[:_LIKELIEST]:
            chances[outcome] += weight * times
    return shares(chances)


def shares(weights: Mapping[Outcome, float]) -> dict[Outcome, float]:
    total = sum(weights.values())
    return {outcome: weight / total for outcome, weight in weights.items()}
