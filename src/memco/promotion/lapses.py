"""Tells, from a tool's latest episodes, that a claim about it no longer holds."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from memco.local.calls.claims import Cue, Habit, Need, Origin, Remedy, Signature, Trouble, Typed, Usage
from memco.local.calls.dealings import Dealings, agent_digest
from memco.local.calls.history import Entry, History
from memco.local.claims import Claim, Dated, Votes
from memco.local.pages import Page
from memco.local.recency import RUN, WINDOW, Change, Sign, lapsed, may_lapse
from memco.promotion.calls import evidence

_RECURRING = 0.25  # the share of a run's episodes that have a sign, from which it may be why they went another way
_RARER = 5  # times as rare as that a sign must have been before, to show that the situation is another

Stated = Usage | Signature | Typed | Origin | Habit | Need | Trouble | Remedy
"""What episodes say of one tool."""


@dataclass
class Review:
    stale: dict[Claim, Change] = field(default_factory=dict)
    borne_out: dict[Claim, list[Dated]] = field(default_factory=dict)
    """For each stale claim, the episodes since its change that have supported it all the same."""
    recent: dict[Claim, Votes] = field(default_factory=dict)
    """The evidence since the change, for stale claims and their rivals."""

    def __or__(self, other: "Review") -> "Review":
        return Review(self.stale | other.stale, self.borne_out | other.borne_out, self.recent | other.recent)

    def share(self, agent: str) -> "Review":
        """Of the team's review, as it bears on an agent's own page."""
        digest = agent_digest(agent)
        own = {claim: [each for each in found if each.agent == digest] for claim, found in self.borne_out.items()}
        return Review(self.stale, own, self.recent)


def lapses(general: Page, claims: Collection[Stated], history: History) -> Review:
    """Of the claims about one tool."""
    found = Review()
    settled = (claim for claim in claims if general[claim].support >= RUN)
    candidates = {claim: ever for claim in settled if may_lapse(ever := _evidence(general, claim, general))}
    for claim in sorted(candidates, key=repr):
        length = lapsed((_verdict(entry, claim, general) for entry in history.latest), candidates[claim])
        since, earlier = history.latest[:length], history.latest[length:]
        if since and (isinstance(claim, _Refutable) or _is_same_work(general, claim, since, earlier)):
            found |= _recount(general, claim, [each for each in claims if _is_reopened(each, claim)], since)
    return found


def replacement(general: Page, cue: Cue, old: History, tool: str, new: History) -> Change | None:
    """Whether `tool` has taken the place of the cue's own, in the very situations in which that used to be called.

    Episodes of unknown outcome overturn only their like.
    """
    ever, place = Votes(general[cue].support, general[replace(cue, tool=tool)].support), (cue.after, cue.won)
    if not may_lapse(ever) or (not cue.won and general[replace(cue, won=True)].support):
        return None
    start = old.latest[-1].dated.stamp if len(old.latest) == WINDOW else ""
    losses = [(entry.dated.stamp, False, entry) for entry in new.arrivals[place] if entry.dated.stamp >= start]
    wins = [(entry.dated.stamp, True, entry) for entry in old.arrivals.get(place, ())]
    timeline = sorted([*losses, *wins], key=lambda each: each[:2], reverse=True)
    since = timeline[: lapsed((verdict for _, verdict, _ in timeline), ever)]
    run = [entry for _, verdict, entry in since if not verdict]
    if not _has_veterans(run, old.latest):
        return None
    signs = [entry.dealings.signs(cue.after) for entry in run]
    is_alike = _is_alike(signs, lambda sign: general[replace(cue, sign=sign)].support / ever.support)
    return Change([entry.dated for *_, entry in since], Sign.SUPERSEDED) if is_alike else None


_Refutable = Usage | Need | Trouble | Remedy
"""A call's own result speaks against these, and not merely what some agent chose to do."""


def _recount(general: Page, stale: Stated, rivals: list[Stated], since: list[Entry]) -> Review:
    found, change = Review(), Change([entry.dated for entry in since], Sign.CONTRADICTED)
    for claim in rivals:
        verdicts = Counter(_verdict(entry, claim, general) for entry in since)
        if verdicts[True] or verdicts[False]:
            found.recent[claim] = Votes(verdicts[True], verdicts[False])
        if claim == stale or (verdicts[False] and not verdicts[True]):
            found.stale[claim] = change
            found.borne_out[claim] = [entry.dated for entry in since if entry.verdicts[claim]]
    return found


def _verdict(entry: Entry, claim: Stated, general: Page) -> bool | None:
    if claim not in entry.verdicts:
        support, against, _ = _evidence(entry.dealings, claim, general)
        entry.verdicts[claim] = True if support else False if against else None
    return entry.verdicts[claim]


def _evidence(votes: Page | Dealings, claim: Stated, general: Page) -> Votes:
    if not isinstance(claim, Signature | Typed):
        return evidence(votes, claim)
    rivals = [each for each in general.about(type(claim), claim.tool) if _question(each) == _question(claim)]
    return Votes(votes[claim].support, sum(votes[each].support for each in rivals if each != claim))


def _question(claim: Stated) -> Hashable:
    """The same for the claims of one tool that give different answers to one question."""
    match claim:
        case Origin() | Habit():
            return "source", claim.parameter
        case Typed():
            return "type", claim.parameter
        case Signature():
            return "parameters"
        case Trouble() | Remedy() if claim.error:
            return "error", claim.error
    return "works"


def _is_reopened(claim: Stated, stale: Stated) -> bool:
    """Whether it answers the stale claim's question. New parameters also reopen that of where arguments come from."""
    return _question(claim) == _question(stale) or (isinstance(stale, Signature) and isinstance(claim, Origin | Habit))


def _is_same_work(general: Page, claim: Stated, since: list[Entry], earlier: list[Entry]) -> bool:
    """Whether agents who once bore a claim out now do otherwise on like requests, or that is too long ago to tell."""
    if not (past := [entry for entry in earlier if _verdict(entry, claim, general)]):
        return len(since) + len(earlier) == WINDOW
    words = Counter(word for entry in past for word in entry.words)
    run = [entry for entry in since if entry.verdicts[claim] is False]
    return _has_veterans(run, past) and _is_alike([entry.words for entry in run], lambda word: words[word] / len(past))


def _has_veterans(run: list[Entry], past: list[Entry]) -> bool:
    """Newcomers may live in another world."""
    return bool(run) and not {entry.dated.agent for entry in past}.isdisjoint(entry.dated.agent for entry in run)


def _is_alike(run: Sequence[Collection[str]], share_before: Callable[[str], float]) -> bool:
    """A spate of some other task is no change. It shows by a word or sign that recurs in it, and was rare before."""
    shares = {sign: times / len(run) for sign, times in Counter(sign for signs in run for sign in signs).items()}
    return all(_RARER * share_before(sign) >= share for sign, share in shares.items() if share >= _RECURRING)
