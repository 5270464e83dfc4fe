"""Pages without their blocked records. Advice also ranks by raw counts, which no gate on records would reach."""

from memco.local.calls.claims import Cue, Succession
from memco.local.claims import Claim, Relation, Votes
from memco.local.pages import Page, PageId
from memco.promotion.records import record_key


def without(blocked: frozenset[str], id: PageId, page: Page) -> Page:
    """The page as if no episode had borne those records out. It is kept up to date with the page."""
    return page.view(_Censor).of(blocked, id, page) if blocked else page


class _Censor:
    def __init__(self) -> None:
        self._blocked: frozenset[str] = frozenset()
        self._id, self._rest = PageId("", "", ""), Page()

    def of(self, blocked: frozenset[str], id: PageId, page: Page) -> Page:
        if blocked is not self._blocked and blocked != self._blocked:
            self._blocked, self._id, self._rest = blocked, id, Page()
            for claim, votes in page.votes.items():
                self.count(claim, votes)
        return self._rest

    def count(self, claim: Claim, votes: Votes) -> None:
        if not self._blocked:
            return
        # The order of calls is ranked by cues, which are its record's votes split by sign.
        stated = Succession(claim.after, claim.tool) if isinstance(claim, Cue) else claim
        if not (isinstance(stated, Relation) and stated.record_kind and record_key(self._id, stated) in self._blocked):
            self._rest.add([(claim, votes)])
        elif votes.against:
            self._rest.add([(claim, Votes(against=votes.against))])
