"""One precedent as a script for the episode at hand: what each beat wants, and what has been cast for it."""

from collections import Counter
from functools import cache

from memco.local.precedents.claims import Beat, Part
from memco.local.precedents.cues import cues
from memco.local.precedents.story import Story
from memco.reading.phrases.codes import Codes, words_of
from memco.support.analogy.casting import Cast, Want
from memco.support.analogy.choices import Fork, Taste
from memco.support.analogy.kin import Kin, Peer


class Script:
    def __init__(self, story: Story, kin: Kin, leader: Peer) -> None:
        self._story, self._kin, self.leader, self.beats = story, kin, leader, leader.beats
        self.names = [leader.names(beat) for beat in self.beats]
        self.cast = Cast(name for names in self.names for name in names)
        self.fork = self._fork()
        self._introduced = list({part.name: part for beat in self.beats for part in beat.parts if part.rivals}.values())
        idle = Counter(b.template for peer in kin.peers for b in peer.beats if not b.parts for _ in range(b.times))
        self.pastimes = sorted(idle, key=lambda template: (-idle[template], template))
        """What peers did that names nothing, such as waiting."""

    def wants(self, at: int) -> list[Want]:
        wants = [self._want(at, slot) for slot in range(len(self.beats[at].parts))]
        if self.fork and at == len(self.beats) - 1:
            goal = self._story.goal
            choice = self.fork.choose(cues(goal, self._story.deeds) if self.fork.rules else ())
            if choice != wants[-1].name:
                wants[-1] = wants[-1]._replace(name=choice, words=words_of(choice).intersection(goal.codes))
        return wants

    def foreseen(self, at: int) -> list[Codes]:
        """A beat's names, with none for a choice that is yet to be made."""
        is_open = self.fork and self.fork.is_varied and at == len(self.beats) - 1
        return [*self.names[at][:-1], ()] if is_open else self.names[at]

    def stage(self, at: int) -> Codes | None:
        """Where to go for a beat, if the precedent went somewhere for it."""
        beat = self.beats[at]
        if at and beat.place == self.beats[at - 1].place:
            return None
        telling = (each for each in self.beats[at:] if each.parts and each.place == beat.place)
        return self._kin.place(self.leader, next(telling, beat))

    def refrain(self) -> int | None:
        """Where the steps begin that the precedent was repeating when it won."""
        acts = [(beat.template, beat.place) for beat in self.beats]
        for length in range(1, len(acts) // 2 + 1):
            if acts[-length:] == acts[-2 * length : -length] and not all(beat.parts for beat in self.beats[-length:]):
                return len(acts) - length
        return len(acts) - 1 if self.beats[-1].times > 1 else None

    def _want(self, at: int, slot: int) -> Want:
        """A word of the goal is required if it is new in this name, or if most peers' steps have it."""
        part, goal = self.beats[at].parts[slot], self._story.goal.codes
        name, _, positions = self.leader.translation.render(part.name)
        words = frozenset(goal[each] for each in positions if self._kin.is_role(each) or goal[each] not in part.name)
        taste = cache(lambda: Taste(beat.parts[slot] for beat in self._kin.counterparts(self.leader, at)))
        return Want(name, words, self._company(part), taste)

    def _company(self, part: Part) -> frozenset[int]:
        """A thing that was described together with an earlier one should be again, whatever stands for that now."""
        for other in self._introduced:
            is_together = other.name != part.name and words_of(part.name) <= {*other.name, *other.beside}
            if is_together and (image := self.cast.settled.get(self.leader.translation.render(other.name).name)):
                return words_of(image) - words_of(part.name)
        return frozenset(part.beside)

    def _fork(self) -> Fork | None:
        """At the last step, peers may have gone for different things of the goal's."""

        def ends_on_a_role(peer: Peer, last: Beat) -> bool:
            same = last.template == self.beats[-1].template
            return same and any(peer.translation.render(part.name).new for part in last.parts[-1:])

        if not ends_on_a_role(self.leader, self.beats[-1]):
            return None
        peers = [peer for peer in self._kin.peers if ends_on_a_role(peer, peer.beats[-1])]
        return Fork([(peer.names(peer.beats[-1])[-1], peer.precedent.cues) for peer in peers])
