"""Keeps a plan for a live episode, and makes another when it no longer fits."""

from collections.abc import Iterator
from contextlib import suppress

from memco.local.mechanics import Fact, Facts, ground
from memco.local.trail import Trail
from memco.reading.forms import Atom
from memco.support import confidence
from memco.support.candidates import STEPS_SHOWN, Candidate, Section
from memco.support.knowledge import Knowledge
from memco.support.lookahead.effort import Effort, Exhausted
from memco.support.lookahead.grounding import Move, World
from memco.support.lookahead.operators import operators
from memco.support.lookahead.search import Search, outcome


class Foresight:
    def __init__(self, trail: Trail, knowledge: Knowledge) -> None:
        self._trail, self._effort = trail, knowledge.settings.lookahead
        self._things = {arg.name: arg for fact in (*(trail.state or ()), *trail.wanted) for arg in fact.args}
        self._operators = {each.template: each for each in operators(knowledge, set(self._things))}
        self._wanted = frozenset(map(ground, trail.wanted))
        self._world: World | None = None
        self._plan: list[Move] = []
        self._state, self._tried = frozenset[Fact](), set[tuple[Facts, Fact]]()
        self._is_whole, self._surprises = False, 0
        self._think()

    def follow(self, act: Atom) -> None:
        """A planned step surprises if it has another outcome than was foreseen, or the next is then not on offer."""
        before, done = self._state, ground(act)
        self._tried.add((before, done))
        if self._world and self._plan and self._plan[0].act == done:
            expected, offers = outcome(self._world.bits(before), [self._plan.pop(0)]), self._trail.offers
            is_barred = bool(self._plan) and offers is not None and self.act not in offers
            self._surprises += is_barred or expected != self._world.bits(map(ground, self._trail.state or ()))
        self._think()

    def candidates(self) -> Iterator[Candidate]:
        """The records of what the plan's next action makes true."""
        if not self._plan:
            return
        acts = [self._atom(move.act) for move in self._plan[:STEPS_SHOWN]]
        line = f"Plan: {'; '.join(act.text for act in acts)}"
        for known in sorted(self._operators[acts[0].template].effects, key=lambda each: not each.claim.holds):
            yield Candidate(known, Section.WORKFLOW, line, acts[0].args, acts[0], present=True, due=True)

    @property
    def act(self) -> Atom | None:
        return self._atom(self._plan[0].act) if self._plan else None

    def chance(self) -> float:
        """A plan is as good as the least attested of its actions."""
        used = {move.act[0] for move in self._plan}
        episodes = min(known.votes.support for each in used for known in self._operators[each].effects[:1])
        return confidence.next_win(episodes, episodes) * confidence.DOUBT ** (self._surprises + (not self._is_whole))

    def _think(self) -> None:
        self._things.update({arg.name: arg for fact in self._trail.state or () for arg in fact.args})
        self._state = frozenset(map(ground, self._trail.state or ()))
        if self._wanted <= self._state:
            self._plan = []
        elif not self._still_fits():
            self._plan = []
            with suppress(Exhausted):
                self._replan(Effort(self._effort))

    def _still_fits(self) -> bool:
        if not (self._world and self._plan and self._may_begin(self._plan[0])):
            return False
        end = outcome(self._world.bits(self._state), self._plan)
        return end is not None and not (self._is_whole and self._world.bits(self._wanted) & ~end)

    def _may_begin(self, move: Move) -> bool:
        """Doing again what was done in this very state would go round in a circle."""
        offers = self._trail.offers
        return (self._state, move.act) not in self._tried and (offers is None or self._atom(move.act) in offers)

    def _replan(self, effort: Effort) -> None:
        offered = list(map(ground, self._trail.offers or ()))
        mended = {name: each.allowing(offered, self._state) for name, each in self._operators.items()}
        if self._world is None or mended != self._operators or not self._world.knows(self._state):
            self._operators, self._world = mended, None
            self._world = World(list(mended.values()), self._state, effort)
        if self._world.knows(self._wanted):
            start, goal, moves = self._world.bits(self._state), self._world.bits(self._wanted), self._world.moves
            first = [move for move in moves if not move.needs & ~start and self._may_begin(move)]
            self._plan = Search(start, goal, moves, first, effort).plan()
            self._is_whole = not goal & ~(outcome(start, self._plan) or 0)

    def _atom(self, act: Fact) -> Atom:
        return Atom(act[0], tuple([self._things[name] for name in act[1:]]))
