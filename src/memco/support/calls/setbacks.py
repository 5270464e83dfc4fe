"""Failures in a live episode of calls: telling them, foreseeing them, and getting past them."""

from memco.local.calls.claims import Need, Remedy, Symptomatic
from memco.local.calls.conversation import Conversation, Turn
from memco.local.calls.outcomes import DATA, MESSAGE, label, nature
from memco.promotion.admission import rate
from memco.reading.tools.replies import TEXT
from memco.support.knowledge import Knowledge, Known, attestation

_GIVEN_AWAY = (
    0.3  # many failures are never retried, so a class of reply need be shown up in only this share of episodes
)
_PATIENCE = 4  # calls after a failure for which its repair is still pursued


class Setbacks:
    def __init__(self, knowledge: Knowledge, talk: Conversation) -> None:
        self._knowledge, self._talk = knowledge, talk
        self.failure: Turn | None = None
        """The latest failure, until its tool works or the episode moves on."""
        self._since: list[str] = []

    def follow(self, turn: Turn) -> None:
        turn.failed = turn.failed or self._is_error(turn)
        if turn.failed:
            self.failure, self._since = turn, []
        elif self.failure and (self.failure.tool == turn.tool or len(self._since) >= _PATIENCE):
            self.failure = None
        elif self.failure:
            self._since.append(turn.tool)

    def remedies(self) -> list[Known[Remedy]]:
        """What has got past this class of error, the best attested first."""
        if not (failure := self.failure):
            return []
        claims = {each for _, page in self._knowledge.general for each in page.about(Remedy, failure.tool)}
        fitting = [claim for claim in claims if claim.error == failure.reply.kind]
        return sorted([known for claim in fitting for known in self._knowledge.lookup(claim)[-1:]], key=attestation)

    def is_done(self, remedy: Remedy) -> bool:
        return remedy.step in self._since

    @property
    def is_fresh(self) -> bool:
        return self.failure is not None and not self._since

    def unmet(self, tool: str) -> list[Known[Need]]:
        if tool in self._talk.worked:
            return []
        return [known for known in self._knowledge.about(Need, tool) if known.claim.first not in self._talk.worked]

    def _is_error(self, turn: Turn) -> bool:
        pooled, tool, reply = self._knowledge.pooled, turn.tool, turn.reply
        if rate(votes := pooled[Symptomatic(tool, reply.kind)]) >= _GIVEN_AWAY:
            return True
        if nature(reply) != MESSAGE:
            return False
        is_out_of_shape = pooled[Symptomatic(tool, DATA)].against > 2 * pooled[Symptomatic(tool, MESSAGE)].against
        if is_out_of_shape and (reply.shape == TEXT or not votes.against):
            return True
        return rate(pooled[Symptomatic("", label(reply))]) >= _GIVEN_AWAY
