"""The statistics on one goal's page, and what several signs say together."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from memco.local.claims import Claim, Votes
from memco.local.errands.claims import Errand, Exit, Gate, Haunt, Order, Partner, Passage, Spot
from memco.local.errands.notes import sign
from memco.local.errands.walk import gate_sign, way_sign
from memco.reading.forms import Atom

Outcome = TypeVar("Outcome", bound=Hashable)
_LIKELIEST = 12  # outcomes of one sign that are weighed
_SHARPNESS = 3  # how much more a sign counts for having always had the same outcome


class Lore:
    def __init__(self) -> None:
        self.errands: Counter[Errand] = Counter()
        self.repeated: set[Errand] = set()
        self.partners: dict[tuple[str, int], Counter[int]] = defaultdict(Counter)
        self.haunts: dict[int, Counter[Spot]] = defaultdict(Counter)
        self.passages: dict[int, Counter[int]] = defaultdict(Counter)
        self.places: set[int] = set()
        self.exits: Counter[str] = Counter()
        self.gates: Counter[int] = Counter()
        self.latched = 0
        self.actions: Counter[str] = Counter()
        """The wins that had each among their errands."""
        self._probes: set[str] = set()
        self._choices: set[str] = set()

    def count(self, claim: Claim, votes: Votes) -> None:
        match claim:
            case Errand() if votes.support:
                self.errands[claim] += votes.support
                self.repeated.update([claim] * (self.errands[claim] > 1))
            case Order() if claim.template == claim.earlier and not claim.on_one_thing:
                self.actions[claim.template] += votes.support + votes.against
            case Partner():
                self.partners[claim.template, claim.sign][claim.name] += votes.support
                self._choices.update([claim.template] * claim.was_chosen)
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
        """The partners of a step that has had a choice of them, for things with a sign or else with its cue."""
        key = errand.step.template, sign(sign(*errand.cue) if by is None else by, errand.slot)
        return (errand.step.template in self._choices and self.partners.get(key)) or Counter()

    def is_exit(self, act: Atom) -> bool:
        """Its words tell too, in case it has come to be parsed in another way."""
        return act.template in self.exits or (way_sign(act) in self.passages and gate_sign(act) not in self.gates)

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
