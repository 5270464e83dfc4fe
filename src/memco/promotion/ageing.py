"""Which records of tool calls the latest episodes have overturned, and what those episodes say in their place."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from memco.local.calls.claims import STOP, UNLABELLED, WON, Cue, Reached, Succession, Usage
from memco.local.calls.history import History
from memco.local.claims import Claim, Votes
from memco.local.pages import Page, PageId, tool_topic
from memco.local.recency import RUN, Change
from memco.promotion.lapses import Review, Stated, lapses, replacement


def review(load: Callable[[list[PageId]], list[Page]], general: Sequence[tuple[PageId, Page]]) -> list[Review]:
    """Of an agent's general page and the global one. Its old votes go with the team's, even if it has been idle."""
    tools = [_well_used(page) for _, page in general]
    ids = [id._replace(topic=tool_topic(tool)) for (id, _), each in zip(general, tools, strict=True) for tool in each]
    pages = iter(load(ids) if ids else ())
    own, team = (
        page.view(_Reviewer).review(page, {tool: next(pages).view(History) for tool in each}) if each else Review()
        for (_, page), each in zip(general, tools, strict=True)
    )
    return [team.share(general[0][0].owner) | own if team.stale else own, team]


def _well_used(general: Page) -> list[str]:
    """The tools that enough episodes have called for a change to show, and making no call."""
    usages = (claim for group in (WON, UNLABELLED) for claim in general.about(Usage, group))
    found = sorted({claim.tool for claim in usages if sum(general[claim][:2]) >= RUN})
    return [STOP, *found] if found else []


@dataclass(eq=False)
class _Findings:
    """Of one tool. They hold until another episode calls it."""

    history: History
    episodes: int
    lapses: Review
    version: object = field(default_factory=object)
    replaced: dict[Cue, tuple[object, Change | None]] = field(default_factory=dict)


class _Reviewer:
    """A view of a general page."""

    reads = Cue | Stated

    def __init__(self) -> None:
        self._claims: dict[str, set[Stated]] = defaultdict(set)
        self._followers: dict[tuple[str, bool | None], set[Cue]] = defaultdict(set)
        self._findings: dict[str, _Findings] = {}
        self._last: tuple[dict[str, _Findings], Review] = {}, Review()

    def begin(self, page: Page) -> None:
        for claim, votes in [*page.having(Stated), *[(cue, page[cue]) for cue in page.about(Cue, "")]]:
            self.count(claim, votes)

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Cue) and not claim.sign:
            self._followers[claim.after, claim.won].add(claim)
            self._findings.pop(claim.tool, None)
        elif isinstance(claim, Stated):
            self._claims[claim.tool].update([claim] if votes.support else ())
            self._findings.pop(claim.tool, None)

    def review(self, general: Page, histories: Mapping[str, History]) -> Review:
        for tool, history in histories.items():
            known = self._findings.get(tool)
            if not (known and known.history is history and known.episodes == history.episodes):
                self._findings[tool] = _Findings(
                    history, history.episodes, lapses(general, self._claims[tool], history)
                )
        found = {tool: self._findings[tool] for tool in histories}
        if found != self._last[0]:
            self._last = found, self._combine(general, found)
        return self._last[1]

    def _combine(self, general: Page, found: Mapping[str, _Findings]) -> Review:
        whole = Review()
        for each in found.values():
            whole |= each.lapses
        for succession, change in sorted(self._replaced(general, found), key=lambda each: each[1].since[-1].stamp):
            whole.stale[succession] = change
            whole.borne_out[succession] = [each for each in change.since if each.shape == succession.tool]
        whole.recent |= _orders(general, whole)
        return whole

    def _replaced(self, general: Page, found: Mapping[str, _Findings]) -> Iterator[tuple[Succession, Change]]:
        for tool, new in found.items():
            rivals = (self._followers[place] for place, entries in new.history.arrivals.items() if len(entries) >= RUN)
            for cue in [cue for cues in rivals for cue in cues if cue.tool != tool and cue.tool in found]:
                old = found[cue.tool]
                if cue not in new.replaced or new.replaced[cue][0] is not old.version:
                    new.replaced[cue] = old.version, replacement(general, cue, old.history, tool, new.history)
                if change := new.replaced[cue][1]:
                    yield Succession(cue.after, cue.tool), change


def _orders(general: Page, found: Review) -> dict[Claim, Votes]:
    """What came next, without the episodes of long ago in which a stale call did."""
    recent: dict[Claim, Votes] = {}
    gone: Counter[str] = Counter()
    for claim, change in found.stale.items():
        if isinstance(claim, Succession):
            wins = len(found.borne_out[claim])
            recent[claim] = Votes(wins, len(change.since) - wins)
            gone[claim.after] += max(general[claim].support - wins, 0)
    for after, episodes in gone.items():
        for claim in set(general.about(Succession, after)) - recent.keys():
            support = general[claim].support
            recent[claim] = Votes(support, max(general[Reached(after)].support - episodes - support, 0))
    return recent
