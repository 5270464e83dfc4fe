"""Sets precedents beside the goal at hand: which have the same task, which to follow, and what they agree on."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memco.local.precedents.claims import Beat, Precedent
from memco.reading.phrases.codes import Codes, likeness
from memco.support.analogy.translation import Translation

MOST_REPEATS = 12
"""How often a step is repeated with nothing to wait for."""
_ANY_DIFFERENCE = 0.1  # what a difference between two goals costs, even in a word that every peer's steps use
_EXPLAINED = 0.6  # what is left of its further cost if this precedent's steps use it
_STEP = 0.02  # what a step costs, in choosing a precedent
_FURTHER = 0.4  # how much further than the leader's a peer's goal may be, if its tastes are to count
_SAME_THING = 0.5  # likeness


class Peer:
    """A precedent in the terms of the goal at hand. `used` are that goal's positions which its steps draw on."""

    def __init__(self, precedent: Precedent, goal: Codes) -> None:
        self.precedent, self.beats = precedent, precedent.beats
        self.translation = translation = Translation(precedent.goal, goal, precedent.anchors)
        renderings = [
            *map(translation.render, {part.name for beat in self.beats for part in beat.parts}),
            *[each for place in {beat.place for beat in self.beats} for each in translation.mentions(place)],
        ]
        old = {at for each in renderings for at in each.old}
        unexplained = [each.new for each in translation.differences if not old.issuperset(each.old)]
        self.used = {at for each in renderings for at in each.new}.difference(*unexplained)

    def names(self, beat: Beat) -> list[Codes]:
        return [self.translation.render(part.name).name for part in beat.parts]

    def places(self, beat: Beat) -> list[Codes]:
        """Where a step may have to be done: at what the goal says in place of where it was done, or there."""
        return list(dict.fromkeys([*[each.name for each in self.translation.mentions(beat.place)], beat.place]))


class _Usage:
    """The share of some peers whose steps draw on each position of the goal."""

    def __init__(self, peers: Sequence[Peer]) -> None:
        self._uses, self._peers = Counter(position for peer in peers for position in peer.used), len(peers)

    def of(self, span: range) -> float:
        """A stretch is used as much as its least used word. A gap is used as much as either neighbour."""
        uses = self._uses
        return (min(uses[at] for at in span) if span else max(uses[span.start - 1], uses[span.start])) / self._peers


class Kin:
    """A difference between goals is strange if no precedent's steps draw on it. `peers` have the fewest of those."""

    def __init__(self, goal: Codes, precedents: Sequence[Precedent]) -> None:
        near = [Peer(precedent, goal) for precedent in precedents]
        usage = _Usage(near)
        self.strange = {peer: sum(not usage.of(each.new) for each in peer.translation.differences) for peer in near}
        fewest = min(self.strange.values())
        self.peers = [peer for peer in near if self.strange[peer] == fewest]
        self._usage = _Usage(self.peers)
        self._apart = {peer: self._distance(peer) for peer in self.peers}
        self.ranked = sorted(self.peers, key=lambda peer: self._apart[peer] + _STEP * _length(peer))

    def is_role(self, position: int) -> bool:
        return 2 * self._usage.of(range(position, position + 1)) >= 1

    def is_new(self, span: range) -> bool:
        """Whether no peer's goal has the same words here."""
        return all(any(each.new == span for each in peer.translation.differences) for peer in self.peers)

    def counterparts(self, leader: Peer, at: int) -> Iterator[Beat]:
        """In each close peer, the step of the same action that has as many of that action before it."""
        template = leader.beats[at].template
        nth = sum(beat.template == template for beat in leader.beats[:at])
        for peer in self.peers:
            if self._apart[peer] <= self._apart[leader] + _FURTHER:
                yield from [beat for beat in peer.beats if beat.template == template][nth : nth + 1]

    def place(self, leader: Peer, beat: Beat) -> Codes:
        """Of the leader's places for a step, that at which most peers would take it."""
        places, names = leader.places(beat), leader.names(beat)
        votes: Counter[Codes] = Counter()
        for peer in self.peers if len(places) > 1 else ():
            same = (each for each in peer.beats if each.template == beat.template and _alike(peer.names(each), names))
            votes.update(peer.places(found) if (found := next(same, None)) else ())
        return max(places, key=votes.__getitem__)

    def _distance(self, peer: Peer) -> float:
        return sum(
            _ANY_DIFFERENCE + (1 - self._usage.of(each.new)) * (1 if peer.used.isdisjoint(each.new) else _EXPLAINED)
            for each in peer.translation.differences
        )


def _length(peer: Peer) -> int:
    return sum(min(beat.times, MOST_REPEATS) for beat in peer.beats)


def _alike(names: Sequence[Codes], others: Sequence[Codes]) -> bool:
    return all(likeness(one, other) >= _SAME_THING for one, other in zip(names, others, strict=True))
