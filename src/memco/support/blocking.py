"""Pages without their blocked records. Advice also ranks by raw counts, which no gate on records would reach."""

from memco.local.calls.claims import Cue, Succession
from memco.local.claims import Claim, Relation, Votes
from memco.local.pages import Page, PageId
from memco.promotion.records import record_key


def without(blocked: frozenset[str], id: PageId, page: Page) -> Page:
    """The page as if no episode had borne those records out. It is kept up to date with the page."""
    if not blocked:
        return page
    return page.view(_Censor, lambda: _Censor(id, blocked)).of(blocked, page)


class _Censor:
    def __init__(self, id: PageId, blocked: frozenset[str]) -> None:
        self._id, self._blocked, self._rest = id, frozenset(blocked), Page()
        self._keys: set[str] = set()

    def of(self, blocked: frozenset[str], page: Page) -> Page:
        """A server's client knows other blocks in each episode. Only those on this page call for a new copy."""
        changed, self._blocked = self._blocked ^ blocked, frozenset(blocked)
        if not self._keys.isdisjoint(changed):
            self._rest = Page()
            for claim, votes in page.votes.items():
                self.count(claim, votes)
        return self._rest

    def count(self, claim: Claim, votes: Votes) -> None:
        # The order of calls is ranked by cues, which are its record's votes split by sign.
        stated = Succession(claim.after, claim.tool) if isinstance(claim, Cue) else claim
        if isinstance(stated, Relation) and stated.record_kind:
            self._keys.add(key := record_key(self._id, stated))
            if key in self._blocked:
                return self._rest.add([(claim, Votes(against=votes.against))] if votes.against else [])
        return self._rest.add([(claim, votes)])
