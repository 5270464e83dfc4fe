"""What one agent may draw on: its own pages and the global ones, behind their gates."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from memco.local.claims import Case, Claim, Relation, Votes, Witness, Workflow
from memco.local.pages import GENERAL, GLOBAL, MEANINGS, Page, PageId, goal_topic, scene_topic, task_topic
from memco.local.patterns import Steps
from memco.local.workflows import Workflows
from memco.promotion import ageing
from memco.promotion.abstraction import anonymous
from memco.promotion.admission import evidence, objection, rate
from memco.promotion.records import Record, is_common, record, record_key
from memco.reading.forms import Grammar, Reader, Rule, is_private
from memco.settings import Settings
from memco.support.blocking import without
from memco.support.calls.present import present

Load = Callable[[Sequence[PageId]], list[Page]]
RelationType = TypeVar("RelationType", bound=Relation)
Held = TypeVar("Held", bound=Relation, covariant=True)


class Source(NamedTuple):
    id: PageId
    page: Page


class Known(Struct, Generic[Held], frozen=True):
    """A relation that may be used, and where it comes from."""

    source: Source
    claim: Held
    votes: Votes

    @property
    def is_global(self) -> bool:
        return self.source.id.owner == GLOBAL

    @property
    def tally(self) -> str:
        return f"{self.votes.support} of {self.votes.support + self.votes.against}"


class _Syntax:
    """A page's rules, as its reader's grammar."""

    reads = Rule

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Rule):
            self.grammar.learn(claim, votes.support)


class _BestCase:
    """A task's commonest case, and of those the shortest."""

    def __init__(self) -> None:
        self.case: Case | None = None
        self._wins: Counter[Case] = Counter()

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Case):
            self._wins[claim] += votes.support
            self.case = min(claim, self.case or claim, key=lambda case: (-self._wins[case], len(case.acts), case.acts))


class Knowledge:
    """Pages are loaded as an episode begins. A scope that is switched off reads as empty."""

    def __init__(
        self,
        load: Load,
        agent: str,
        reader: Reader,
        settings: Settings,
        blocked: Callable[[], frozenset[str]] = frozenset,
    ) -> None:
        """`blocked` gives the keys of the blocked records, as of the latest `load`."""
        self._load, self._agent, self._reader, self.settings = load, agent, reader, settings
        self._blocked = blocked
        self.general = self._sources([(agent, GENERAL), (GLOBAL, GENERAL)])
        self.own = self.general[0].page
        self.pooled = self.general[1].page if settings.use_global else self.own
        """The widest statistics on offer. Global ones include the agent's own."""
        self.scene = self.task = Source(PageId(agent, reader.name, ""), Page())
        self.meanings: list[Source] = []
        """The widest last."""
        self._goals: dict[str, list[Source]] = {}

    @property
    def grammar(self) -> Grammar:
        return self.pooled.view(_Syntax, lambda: _Syntax(self._reader.grammar())).grammar

    def focus(self, scene: str, goal: str, shapes: Sequence[str]) -> None:
        wanted = [(owner, goal_topic(shape)) for shape in shapes for owner in (self._agent, GLOBAL)]
        own = [(self._agent, topic) for topic in (scene_topic(scene), task_topic(scene, goal), MEANINGS)]
        self.scene, self.task, own_meanings, meanings, *goals = self._sources([*own, (GLOBAL, MEANINGS), *wanted])
        self.meanings = [own_meanings, meanings][: 1 + self.settings.use_global]
        self._goals = {shape: goals[2 * index : 2 * index + 2] for index, shape in enumerate(shapes)}

    def keep_to_the_present(self) -> None:
        """Of tool calls, put aside what the latest episodes have overturned."""
        reviews = ageing.review(self._load, self.general)
        self.general = [Source(id, present(page, each)) for (id, page), each in zip(self.general, reviews, strict=True)]
        self.own = self.general[0].page
        self.pooled = self.general[self.settings.use_global].page

    def goal_sources(self, shape: str) -> list[Source]:
        return self._goals[shape]

    def pooled_for(self, shape: str) -> Page:
        return self._goals[shape][self.settings.use_global].page if shape in self._goals else Page()

    def pooled_pages(self, topics: Iterable[str]) -> list[Page]:
        owner = GLOBAL if self.settings.use_global else self._agent
        return [source.page for source in self._sources([(owner, topic) for topic in topics])]

    def workflows(self, shape: str) -> list[Known[Workflow]]:
        """An agent keeps its own to fall back on when the team's goes stale, as its world may not have changed."""
        changed = self.pooled_for(shape).view(Workflows).change
        return [
            Known(source, workflow, _ONCE if changed(Workflow(shape, anonymous(workflow.steps))) else votes)
            for source in self._goals[shape]
            for workflow, votes in source.page.view(Workflows).current().items()
            if self._passes(source, workflow, votes) and not self._is_blocked(source, workflow)
        ]

    def rejected(self, shape: str) -> list[Steps]:
        """The workflows that are blocked, or out of use for having been contradicted."""
        return [
            workflow.steps
            for source in self._goals[shape]
            for workflow, votes in source.page.view(Workflows).current().items()
            if self._is_blocked(source, workflow) or (votes.against and not self._passes(source, workflow, votes))
        ]

    def own_votes(self, workflow: Workflow) -> Votes:
        """How a workflow has fared for this agent, even if too badly to be one of its records."""
        return self._goals[workflow.shape][0].page.view(Workflows).votes(workflow)

    def best_case(self) -> Known[Case] | None:
        """What won here before says nothing once the goal's world has changed."""
        has_changed = any(each.page.view(Workflows).has_changed for pair in self._goals.values() for each in pair)
        case = None if has_changed else self.task.page.view(_BestCase).case
        return None if case is None else Known(self.task, case, self.task.page[case])

    def about(self, kind: type[RelationType], first_field: str, *sources: Source) -> list[Known[RelationType]]:
        """The usable relations of a type, the best attested first."""
        found = [
            known
            for source in sources or self.general
            for claim in source.page.about(kind, first_field)
            for known in self.lookup(claim, source)
        ]
        return sorted(found, key=attestation) if len(found) > 1 else found

    def lookup(self, claim: RelationType, *sources: Source) -> list[Known[RelationType]]:
        return [
            Known(source, claim, votes)
            for source in sources or self.general
            if source.page[claim].support and self._passes(source, claim, votes := evidence(source.page, claim))
        ]

    def record(self, known: Known[Relation]) -> Record:
        general = self.general[known.is_global].page
        return record(*known.source, general, known.claim, known.votes, self.settings.alpha)

    def may_name(self, kind: str) -> bool:
        """Whether a kind is common knowledge or this agent's own, and so gives nothing away."""
        return is_private(kind) or is_common(self.pooled, kind) or bool(self.own.about(Witness, kind))

    def _is_blocked(self, source: Source, workflow: Workflow) -> bool:
        """Workflows are drawn from routes, so no page holds them to be left out."""
        return bool(blocked := self._blocked()) and record_key(source.id, workflow) in blocked

    def _passes(self, source: Source, claim: Claim, votes: Votes) -> bool:
        """Global records pass the Wilson gate. An agent trusts its own from the first episode that bears them out."""
        if source.id.owner == GLOBAL:
            return objection(claim, votes, self.settings) is None
        return votes.support > 0 and rate(votes) >= _LOCAL_RATE

    def _sources(self, wanted: Sequence[tuple[str, str]]) -> list[Source]:
        ids = [PageId(owner, self._reader.name, topic) for owner, topic in wanted]
        used = [id for id in ids if (self.settings.use_global if id.owner == GLOBAL else self.settings.use_local)]
        pages = dict(zip(used, self._load(used), strict=True))
        return [Source(id, without(self._blocked(), id, pages[id]) if id in pages else Page()) for id in ids]


_ONCE = Votes(1, 0, 2)  # all that is left of the record of a workflow that has gone stale for others
_LOCAL_RATE = 0.35  # the default λ, but not a setting: changing λ must change global memory alone


def attestation(known: Known[Relation]) -> tuple[int, bool, str]:
    return known.votes.against - known.votes.support, known.is_global, repr(known.claim)
