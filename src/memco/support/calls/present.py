"""A general page as things stand now: a stale record keeps only the votes of the episodes since its change."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence

from memco.local.calls import dealings
from memco.local.calls.claims import Cue, Succession
from memco.local.claims import Claim, Dated, Relation, Votes
from memco.local.pages import ClaimType, Page, ViewType, plus
from memco.promotion.calls import Aged
from memco.promotion.lapses import Review
from memco.reading.forms import Rule

_ONCE = Votes(1, 0, 1)


def present(page: Page, review: Review) -> Page:
    """It is kept up to date with the page."""
    return page.view(_Present).of(page, review) if review.stale else page


class _Uncued(Aged):
    """Cues are most of a page. While no order of calls is stale they are not copied, but read from the page itself."""

    def __init__(self, votes: Iterable[tuple[Claim, Votes]], whole: Page) -> None:
        super().__init__(votes)
        self._whole = whole

    def __getitem__(self, claim: Claim) -> Votes:
        return self._whole[claim] if isinstance(claim, Cue) else super().__getitem__(claim)

    def add(self, votes: Iterable[tuple[Claim, Votes]]) -> None:
        super().add(each for each in votes if not isinstance(each[0], Cue))

    def about(self, kind: type[ClaimType], first_field: Hashable) -> Sequence[ClaimType]:
        return self._whole.about(kind, first_field) if kind is Cue else super().about(kind, first_field)

    def view(self, kind: type[ViewType], make: Callable[[], ViewType] | None = None) -> ViewType:
        return self._whole.view(kind, make) if getattr(kind, "reads", None) is Cue else super().view(kind, make)


class _Present:
    def __init__(self) -> None:
        self._since: Mapping[Claim, list[Dated]] = {}
        self._page = Aged()

    def of(self, page: Page, review: Review) -> Page:
        """A copy takes long to make, and most new episodes call for none."""
        if review.borne_out != self._since:
            self._since = review.borne_out
            if any(isinstance(stale, Succession) for stale in self._since):
                self._page = Aged(self._kept(page, object).items())
            else:
                self._page = _Uncued(self._kept(page, (Rule, *set(Relation.__subclasses__()) - {Cue})).items(), page)
        self._page.recent = review.recent
        return self._page

    def begin(self, page: Page) -> None:
        """Nothing is copied until it is known what is stale."""

    def count(self, claim: Claim, votes: Votes) -> None:
        if self._since and not self._is_stale(claim):
            self._page.add([(claim, votes)])

    def _is_stale(self, claim: Claim) -> bool:
        return (Succession(claim.after, claim.tool) if isinstance(claim, Cue) else claim) in self._since

    def _kept(self, page: Page, kinds: object) -> dict[Claim, Votes]:
        kept = {claim: votes for claim, votes in page.having(kinds) if not self._is_stale(claim)}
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
