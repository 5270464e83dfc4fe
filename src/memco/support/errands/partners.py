"""What an errand is done with, where there is a choice: the appliance for a cue, or the place where a thing belongs."""

from collections.abc import Iterable

from memco.local.errands.claims import Errand
from memco.local.errands.notes import mark, signs_of
from memco.local.errands.walk import Walk
from memco.reading.forms import Entity
from memco.support.errands.chores import Chore
from memco.support.errands.lore import Lore, agreement, blend, shares

_DECISIVE = 0.9  # a cue that has agreed with itself this well settles the matter, whatever the thing
_PRESENT = 0.5  # the chance that a partner is in an unseen place that has had it before


class Partners:
    """They go by their signs."""

    def __init__(self, walk: Walk, lore: Lore) -> None:
        self._walk, self._lore = walk, lore
        self._priors: dict[tuple[Errand, str], dict[int, float]] = {}
        self.seen: dict[int, str] = {}
        """The name of each thing that has been seen or read of."""
        self.places: dict[int, int] = {}

    def note(self, things: Iterable[Entity], *, are_here: bool) -> None:
        """A thing that is only read of may be anywhere."""
        for thing in things:
            self.seen.setdefault(mark(thing), thing.name)
            if are_here:
                self.places.setdefault(mark(thing), self._walk.at)

    def is_open(self, errand: Errand) -> bool:
        """Whether it has had a choice of partners, which its cue does not settle."""
        return 0 < agreement(self._lore.chosen(errand)) < _DECISIVE

    def prior(self, chore: Chore) -> dict[int, float]:
        """Empty if there has never been a choice."""
        if chore.other:
            return {signs_of(chore.other)[0]: 1.0}
        if (key := (chore.errand, chore.name)) not in self._priors:
            errand = chore.errand
            signs = [None, *(signs_of(chore.name) if self.is_open(errand) else ())]
            self._priors[key] = blend([self._lore.chosen(errand, each) for each in signs])
        return self._priors[key]

    def chances(self, chore: Chore, *, has_unseen: bool) -> dict[int, float]:
        """Of those that have not been tried, and are here or may yet turn up."""
        prior = self.prior(chore)
        if len(prior) == 1:
            return prior
        left = {each: prior[each] * self._presence(each, has_unseen) for each in prior if each not in chore.tried}
        return shares({each: chance for each, chance in left.items() if chance})

    def _presence(self, partner: int, has_unseen: bool) -> float:
        spots = self._lore.haunts.get(partner, ())
        may_turn_up = has_unseen and (not spots or any(spot.place not in self._walk.places for spot in spots))
        return 1.0 if partner in self.seen else _PRESENT * may_turn_up
