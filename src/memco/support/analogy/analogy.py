"""Advice from the precedent that best fits a goal, among those whose outline may be used."""

from collections.abc import Iterator, Sequence

from memco.episodes import Event, Step
from memco.local.claims import Outline
from memco.local.precedents.story import Story
from memco.local.trail import Moment
from memco.reading.forms import UNBOUND, Atom
from memco.reading.phrases.codes import Codes, words_of
from memco.support.analogy.kin import Kin, Peer
from memco.support.analogy.performance import Performance
from memco.support.analogy.recall import recall
from memco.support.analogy.script import Script
from memco.support.analogy.wayfinding import Wayfinder
from memco.support.candidates import STEPS_SHOWN, Candidate, Section
from memco.support.confidence import DOUBT, next_win
from memco.support.knowledge import Knowledge, Known

_FAITHFUL = 0.99  # the chance that one beat, put in today's terms, does what it did in the precedent


def analogy(story: Story, knowledge: Knowledge) -> "Analogy | None":
    if precedents := recall(story.goal.codes, knowledge):
        kin = Kin(story.goal.codes, precedents)
        for peer in kin.ranked:
            if records := knowledge.lookup(peer.precedent.outline):
                return Analogy(story, kin, peer, records, Wayfinder(knowledge.pooled))
    return None


class Analogy:
    def __init__(
        self, story: Story, kin: Kin, leader: Peer, records: Sequence[Known[Outline]], ways: Wayfinder
    ) -> None:
        self._story, self._records, self._script = story, records, Script(story, kin, leader)
        self._performance = Performance(story, self._script, ways)
        fork, (wins, losses, _) = self._script.fork, records[-1].votes
        is_new = any(kin.is_new(each.new) for each in leader.translation.differences)
        doubts = kin.strange[leader] + is_new + bool(fork and not fork.is_clear)
        self._chance = next_win(wins, wins + losses) * _FAITHFUL ** len(leader.beats) * DOUBT**doubts

    @property
    def act(self) -> Atom | None:
        return self._performance.act

    def follow(self, event: Event, moment: Moment | None) -> None:
        if isinstance(event, Step):
            self._performance.follow(self._story.deeds[-1])

    def chance(self) -> float:
        return self._chance * DOUBT ** len(self._performance.setbacks)

    def candidates(self) -> Iterator[Candidate]:
        if act := self.act:
            line = f"Plan: {'; '.join(self._ahead(act))}"
            for known in self._records:
                yield Candidate(known, Section.WORKFLOW, line, act.args, act, present=True, due=True)

    def _ahead(self, act: Atom) -> list[str]:
        """Steps to come can be put only in the words that this agent has before it."""
        script, at = self._script, self._performance.at
        names = {words_of(codes): name for name, codes in self._story.scene.menu.names.items()}

        def label(name: Codes) -> str:
            return names.get(words_of(script.cast.image(name))) or self._story.goal.quote(name) or UNBOUND.name

        coming = range(at + self._performance.is_on_the_beat, min(at + STEPS_SHOWN, len(script.beats)))
        steps = [script.beats[each].template.format(*map(label, script.foreseen(each))) for each in coming]
        return [act.text, *steps][:STEPS_SHOWN]
