"""Counts the times that advice was followed in an episode, and did no good."""

from collections import defaultdict

from memco.local.claims import Claim, Failure, Refusal, Votes
from memco.local.trail import Moment
from memco.reading.forms import Atom
from memco.support.knowledge import Knowledge

_PREDICTABLE = 2  # episodes in which an action has worked, for each class of reply, from which a new class surprises


class _Replies:
    """The classes of reply that each template has had when it changed nothing."""

    reads = Refusal

    def __init__(self) -> None:
        self.classes: dict[str, set[int]] = defaultdict(set)

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Refusal) and claim.reply:
            self.classes[claim.template].add(claim.reply)


class Letdowns:
    def __init__(self, knowledge: Knowledge) -> None:
        self._pooled, self.count = knowledge.pooled, 0
        self._stretch: set[tuple[str, Atom | None, Atom]] = set()
        """Each advised step with its place and forerunner, since the episode last got anywhere or went its own way."""

    def follow(self, moment: Moment, *, was_advised: bool) -> None:
        if not was_advised:
            self._stretch.clear()
            return
        turn = (moment.place, moment.previous.act if moment.previous else None, moment.act)
        is_circling = turn in self._stretch and not moment.revealed
        self._stretch.add(turn)
        self.count += moment.failed or is_circling or self._surprises(moment)

    def note_progress(self) -> None:
        self._stretch.clear()

    def _surprises(self, moment: Moment) -> bool:
        """Whether a step changed nothing, and got a new kind of reply where replies have been predictable."""
        pooled, template = self._pooled, moment.act.template
        if moment.changed or moment.revealed or pooled[Refusal(template, moment.reply)].against:
            return False
        return pooled[Failure(template)].against >= _PREDICTABLE * max(len(pooled.view(_Replies).classes[template]), 1)
