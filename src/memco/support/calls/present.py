"""A general page as things stand now: a stale record keeps only the votes of the episodes since its change."""

from collections.abc import Iterator, Mapping

from memco.local.calls import dealings
from memco.local.calls.claims import Cue, Succession
from memco.local.claims import Claim, Dated, Votes
from memco.local.pages import Page, plus
from memco.promotion.calls import Aged
from memco.promotion.lapses import Review

_ONCE = Votes(1, 0, 1)


def present(page: Page, review: Review) -> Page:
    """It is kept up to date with the page."""
    return page.view(_Present).of(page, review) if review.stale else page


class _Present:
    def __init__(self) -> None:
        self._since: Mapping[Claim, list[Dated]] = {}
        self._page = Aged()

    def of(self, page: Page, review: Review) -> Page:
        """A copy takes long to make, and most new episodes call for none."""
        if review.borne_out != self._since:
            self._since = review.borne_out
            self._page = Aged(self._kept(page).items())
        self._page.recent = review.recent
        return self._page

    def count(self, claim: Claim, votes: Votes) -> None:
        if self._since and not self._is_stale(claim):
            self._page.add([(claim, votes)])

    def _is_stale(self, claim: Claim) -> bool:
        return (Succession(claim.after, claim.tool) if isinstance(claim, Cue) else claim) in self._since

    def _kept(self, page: Page) -> dict[Claim, Votes]:
        kept = {claim: votes for claim, votes in page.votes.items() if not self._is_stale(claim)}
        for stale, episodes in self._since.items():
            for claim in [claim for each in episodes for claim in _support(stale, each) if page[claim].support]:
                kept[claim] = plus(kept.get(claim), _ONCE)
        return kept


def _support(stale: Claim, episode: Dated) -> Iterator[Claim]:
    """The claims by which an episode bore a stale one out."""
    if not isinstance(stale, Succession):
        yield stale
    else:
        found = dealings.read(episode.notes)
        yield from [stale] if found.won else ()
        yield from (Cue(sign, stale.after, stale.tool, found.won) for sign in found.signs(stale.after))
