"""What one agent, with one goal and some words in front of it, may be told of global memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from memco.client.wire import Sync
from memco.client.words import word_class, words
from memco.local.claims import Asked, Claim, Dated, Route, Votes, Witness
from memco.local.meanings import features
from memco.local.pages import Page
from memco.local.patterns import Pattern, Steps
from memco.promotion.records import COMMON_GOALS, is_common
from memco.promotion.wording import HIDDEN
from memco.reading.forms import Rule
from memco.reading.phrases.codes import Codes
from memco.reading.text.grammar import KIND, MARKER
from memco.reading.text.lexicon import goal_tokens
from memco.reading.text.words import fold, with_and_without_emoji
from memco.server.indexes import Guarded
from memco.server.secrecy import NONE, Secrets

_ONCE = Votes(1, 0, 1)
_MASK = "\uffff"  # it sorts after words, so of two workflows that tie, the client takes one that it can name


@dataclass
class Disclosed:
    votes: dict[Claim, Votes] = field(default_factory=dict)
    withheld: set[str] = field(default_factory=set)
    """The classes of the words that kept claims back."""
    masks: dict[str, str] = field(default_factory=dict)
    """What stands for each such word in a route."""
    is_partial: bool = False
    unlocked: bool = False

    def masked(self, steps: Steps) -> Steps:
        return tuple(
            Pattern(
                step.template, tuple(replace(slot, kind=self.masks.get(slot.kind, slot.kind)) for slot in step.slots)
            )
            for step in steps
        )


class Audience:
    """`own` and `shared` are the general pages. `near` are the goals of the precedents that fit the client's."""

    def __init__(self, request: Sync, own: Page, shared: Page, near: set[Codes], *, reads_text: bool) -> None:
        self._request, self._own, self._shared, self._reads_text = request, own, shared, reads_text
        self.near = near
        self._goals = near | {(word,) for word in features(request.goal)}
        self._known: dict[str, bool] = {}

    def concerns(self, page: Page, *, names: bool) -> Iterator[Claim]:
        """The claims that this request may free, other than `on_goals`, whether or not they have changed."""
        guarded = Guarded.of(page)
        yield from (claim for word in self._request.fresh for claim in guarded.by_word.get(word, ()))
        yield from (claim for shape in self._matches(guarded) for claim in guarded.by_shape[shape])
        yield from guarded.with_names if names and self.near else ()

    def on_goals(self, page: Page) -> dict[Codes, list[Claim]]:
        """The claims that this request's goal frees, by its word or by the goal that is near it."""
        by_goal = Guarded.of(page).by_goal
        return {goal: by_goal[goal] for goal in sorted(self._goals) if goal in by_goal}

    def disclose(self, page: Page, claims: Iterable[Claim], *, is_general: bool) -> Disclosed:
        guarded, told = Guarded.of(page), Disclosed()
        shapes = self._matches(guarded) if is_general else self._open_shapes(page, guarded)
        for claim in claims:
            if (found := guarded.secrets[claim]) is NONE:
                told.votes[claim] = page[claim]
            elif found is None:
                continue
            elif shapes.issuperset(found.shapes) and self._is_near(found):
                self._tell(page, claim, found, told)
            else:
                told.is_partial = True
        return told

    def _tell(self, page: Page, claim: Claim, found: Secrets, told: Disclosed) -> None:
        if found.has_identity:
            told.votes.update(dict.fromkeys(self._head_count(page, claim), _ONCE))
        elif claim in self._own.votes or not (unknown := [each for each in found.words if not self._knows(each)]):
            told.votes[claim] = page[claim]
            told.unlocked = told.unlocked or self._is_fresh(found)
        else:
            told.is_partial = True
            told.withheld.update(map(word_class, words(" ".join(unknown))))
            if isinstance(claim, Route | Dated):  # without it, the other routes would vote differently
                for word in unknown:
                    told.masks.setdefault(word, f"{_MASK}{len(told.masks)}")
                told.votes[replace(claim, steps=told.masked(claim.steps))] = page[claim]
                told.unlocked = told.unlocked or self._is_fresh(found)
            elif isinstance(claim, Rule) and claim.category == MARKER:  # goals are read otherwise if there is none
                told.votes[Rule(MARKER, HIDDEN)] = _ONCE

    def _head_count(self, page: Page, claim: Claim) -> list[Claim]:
        """Claims that name no agent and no goal, by which the client finds the same things common."""
        if isinstance(claim, Witness) and is_common(page, claim.kind):
            return [Witness(claim.kind, "")]
        if isinstance(claim, Asked):
            return [Asked(claim.shape, str(n)) for n in range(min(len(page.about(Asked, claim.shape)), COMMON_GOALS))]
        return []

    def _knows(self, term: str) -> bool:
        if term not in self._known:
            is_own = bool(self._own.about(Witness, term) or self._own[Rule(KIND, term)].support)
            self._known[term] = is_common(self._shared, term) or is_own or words(term) <= self._request.words
        return self._known[term]

    def _is_fresh(self, found: Secrets) -> bool:
        return bool(self._request.fresh) and not self._request.fresh.isdisjoint(words(" ".join(found.words)))

    def _is_near(self, found: Secrets) -> bool:
        return self._goals.issuperset(found.goals) and (bool(self.near) or not found.has_names)

    def _matches(self, guarded: Guarded) -> set[str]:
        if not guarded.by_shape:
            return set()
        found = goal_tokens(self._request.goal, guarded.wording)
        return {match.template for each in with_and_without_emoji(found) for match in guarded.shapes.match(fold(each))}

    def _open_shapes(self, page: Page, guarded: Guarded) -> set[str]:
        """Of a goal's page. Other readers shape goals in their own ways, but only the shape gives the page's topic."""
        if not self._reads_text:
            return set(guarded.by_shape)
        common = {shape for shape in guarded.by_shape if len(page.about(Asked, shape)) >= COMMON_GOALS}
        return common | self._matches(guarded)
