"""The records about an action, put together as what it needs and what it changes."""

from collections.abc import Iterable
from typing import NamedTuple

from memco.local.claims import Balk, Claim, Condition, Effect, Votes
from memco.local.mechanics import Fact, Facts, fill
from memco.local.patterns import Pattern
from memco.promotion.admission import rate
from memco.support.confidence import next_win
from memco.support.knowledge import Knowledge, Known, Source

_NEEDED = 0.9  # a fact that is missing in more episodes than a glitch would explain is not needed


class Operator(NamedTuple):
    template: str
    needs: tuple[Pattern, ...]
    effects: tuple[Known[Effect], ...]
    chance: float
    """That it works when its needs are met."""

    def changes(self, *, holds: bool) -> list[Pattern]:
        return [known.claim.fact for known in self.effects if known.claim.holds == holds]

    def allowing(self, acts: Iterable[Fact], state: Facts) -> "Operator":
        """Less the needs that these actions, which are on offer, do without."""
        own = [act for act in acts if act[0] == self.template]
        return self._replace(needs=tuple(need for need in self.needs if all(fill(need, act) in state for act in own)))


class _Effective:
    """The templates of which some effect is known."""

    def __init__(self) -> None:
        self.templates: set[str] = set()

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Effect):
            self.templates.add(claim.template)


def operators(knowledge: Knowledge, names: set[str]) -> list[Operator]:
    """An agent's own account of an action comes first, as another world may use the same word for something else."""
    found: dict[str, Operator] = {}
    for source in knowledge.general:
        for template in sorted(source.page.view(_Effective).templates - found.keys()):
            if operator := _operator(knowledge, source, template, names):
                found[template] = operator
    return list(found.values())


def _operator(knowledge: Knowledge, source: Source, template: str, names: set[str]) -> Operator | None:
    """A need that names a thing is supported only where its lack showed, so passing the gate is enough for it."""
    effects = [each for each in knowledge.about(Effect, template, source) if names.issuperset(each.claim.fact.names)]
    if not effects:
        return None
    needs = [
        known.claim.fact
        for known in knowledge.about(Condition, template, source)
        if (names.issuperset(known.claim.fact.names) if known.claim.fact.names else rate(known.votes) >= _NEEDED)
    ]
    general = {need for need in needs if not need.names}
    has_excuses = len(general) < len(needs)
    balks = [balk for balk in source.page.about(Balk, template) if general.issubset(balk.facts)]
    losses = sum(source.page[balk].support for balk in balks if not (balk.is_excused and has_excuses))
    wins = effects[0].votes.support
    return Operator(template, tuple(needs), tuple(effects), next_win(wins, wins + losses))
