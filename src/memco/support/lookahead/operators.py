"""The records about an action, put together as what it needs and what it changes."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from memco.local.claims import Claim, Condition, Effect, Taken, Votes
from memco.local.mechanics import Fact, Facts, fill
from memco.local.patterns import Pattern
from memco.promotion.admission import rate
from memco.support.knowledge import Knowledge, Known

_NEEDED = 0.9  # a fact that is missing in more episodes than a glitch would explain is not needed
_USUAL = 0.5  # an effect does not show in an episode in which it already held, so a majority will do

_About = TypeVar("_About", Condition, Effect)


class Operator(NamedTuple):
    template: str
    needs: tuple[Pattern, ...]
    effects: tuple[Known[Effect], ...]

    def changes(self, *, holds: bool) -> list[Pattern]:
        return [known.claim.fact for known in self.effects if known.claim.holds == holds]

    def allowing(self, acts: Iterable[Fact], state: Facts) -> "Operator":
        """Less the needs that these actions, which are on offer, do without."""
        own = [act for act in acts if act[0] == self.template]
        return self._replace(needs=tuple(need for need in self.needs if all(fill(need, act) in state for act in own)))


class _Taken:
    def __init__(self) -> None:
        self.templates: set[str] = set()

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Taken):
            self.templates.add(claim.template)


def operators(knowledge: Knowledge, names: set[str]) -> list[Operator]:
    """An agent's own account of an action comes first, as another world may use the same word for something else."""
    found: dict[str, Operator] = {}
    for source in knowledge.general:
        for template in sorted(source.page.view(_Taken).templates - found.keys()):
            effects = _credible(knowledge.about(Effect, template, source), _USUAL, names)
            needs = _credible(knowledge.about(Condition, template, source), _NEEDED, names)
            if effects:
                found[template] = Operator(template, tuple([known.claim.fact for known in needs]), effects)
    return list(found.values())


def _credible(records: Iterable[Known[_About]], share: float, names: set[str]) -> tuple[Known[_About], ...]:
    """Those that enough episodes bear out, and that name nothing from another world."""
    return tuple(known for known in records if rate(known.votes) >= share and names.issuperset(known.claim.fact.names))
