"""Keeps a plan for a live episode, and makes another when it no longer fits."""

from collections.abc import Iterator

from memco.episodes import Event
from memco.local.mechanics import Fact, Facts, ground
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom
from memco.support.candidates import STEPS_SHOWN, Candidate, Section
from memco.support.confidence import DOUBT
from memco.support.knowledge import Knowledge
from memco.support.lookahead.effort import Effort
from memco.support.lookahead.grounding import Move, World
from memco.support.lookahead.operators import operators
from memco.support.lookahead.planning import Planning, outcome


class Foresight:
    def __init__(self, trail: Trail, knowledge: Knowledge) -> None:
        self._trail, self._effort = trail, knowledge.settings.lookahead
        names = {arg.name for fact in (*(trail.state or ()), *(trail.offers or ())) for arg in fact.args}
        self._operators = {each.template: each for each in operators(knowledge, names)}
        self._wanted = frozenset(map(ground, trail.wanted))
        self._sorts = {fact[0] for fact in self._wanted} | {
            pattern.template
            for each in self._operators.values()
            for pattern in (*each.needs, *[known.claim.fact for known in each.effects])
        }
        """The templates of the facts that can matter."""
        self._things = {arg.name: arg for fact in trail.wanted for arg in fact.args}
        self._world: World | None = None
        self._plan: list[Move] = []
        self._tried: set[tuple[Facts, Fact]] = set()
        self._is_whole, self._surprises = False, 0
        self._state = self._look()
        self._think()

    @property
    def act(self) -> Atom | None:
        return self._atom(self._plan[0].act) if self._plan else None

    def follow(self, event: Event, moment: Moment | None) -> None:
        """A planned step surprises if it has another outcome than was foreseen, or the next is then not on offer."""
        act, before, self._state = moment.act if moment else None, self._state, self._look()
        if act and self._plan and act != self.act and before != self._state:
            self._tried.clear()  # the agent went its own way, and may have undone what worked
        elif act:
            self._tried.add((before, ground(act)))
        if self._world and act and act == self.act:
            expected, offers = outcome(self._world.bits(before), [self._plan.pop(0)]), self._trail.offers
            is_barred = bool(self._plan) and offers is not None and self.act not in offers
            self._surprises += is_barred or expected != self._world.bits(self._state)
        self._think()

    def candidates(self) -> Iterator[Candidate]:
        """The records of what the plan's next action changes."""
        if acts := [self._atom(move.act) for move in self._plan[:STEPS_SHOWN]]:
            line = f"Plan: {'; '.join(str(self._trail.reading.write(act)) for act in acts)}"
            for known in sorted(self._operators[acts[0].template].effects, key=lambda each: not each.claim.holds):
                yield Candidate(known, Section.WORKFLOW, line, acts[0].args, acts[0], present=True, due=True)

    def chance(self) -> float:
        """A plan is as good as the least dependable of its actions."""
        weakest = min(self._operators[move.act[0]].chance for move in self._plan)
        return weakest * DOUBT ** (self._surprises + (not self._is_whole))

    def _look(self) -> Facts:
        facts = [fact for fact in self._trail.state or () if fact.template in self._sorts]
        self._things.update({arg.name: arg for atom in (*facts, *(self._trail.offers or ())) for arg in atom.args})
        return frozenset(map(ground, facts))

    def _think(self) -> None:
        if self._wanted <= self._state:
            self._plan = []
        elif not self._still_fits():
            self._plan = self._replan()

    def _still_fits(self) -> bool:
        if not (self._world and self._plan and self._may_begin(self._plan[0])):
            return False
        end = outcome(self._world.bits(self._state), self._plan)
        return end is not None and not (self._is_whole and self._world.bits(self._wanted) & ~end)

    def _may_begin(self, move: Move) -> bool:
        """Doing again what was done in this very state would go round in a circle."""
        offers = self._trail.offers
        return (self._state, move.act) not in self._tried and (offers is None or self._atom(move.act) in offers)

    def _replan(self) -> list[Move]:
        offered, effort = list(map(ground, self._trail.offers or ())), Effort(self._effort)
        mended = {name: each.allowing(offered, self._state) for name, each in self._operators.items()}
        if self._world is None or mended != self._operators or not self._world.knows(self._state):
            self._operators = mended
            self._world = World(list(mended.values()), self._state, sorted(self._things), effort.half())
        if not self._world.knows(self._wanted):
            return []
        start, goal, moves = self._world.bits(self._state), self._world.bits(self._wanted), self._world.moves
        first = [move for move in moves if not move.needs & ~start and self._may_begin(move)]
        plan = Planning(start, goal, moves, first, effort).plan()
        self._is_whole = not goal & ~(outcome(start, plan) or 0)
        return plan

    def _atom(self, act: Fact) -> Atom:
        return Atom(act[0], tuple([self._things[name] for name in act[1:]]))
