"""What a goal is taken to ask for: what its wording has meant before and, failing that, one guess after another."""

from collections.abc import Sequence
from functools import cached_property
from math import exp, prod
from typing import NamedTuple

from memco.local.claims import Find
from memco.local.patterns import ANY, SIGHTING, Pattern, Steps
from memco.reading.forms import Atom
from memco.support import confidence
from memco.support.attempt import Aim, Attempt, Way
from memco.support.interpretation import Guess, Interpreter
from memco.support.planner import Plan
from memco.support.pursuit import best_workflows
from memco.support.situation import Situation
from memco.support.variations import Ground

_ABSENT = 6.0  # what it takes from a guess's score that a thing which needs no finding is not there
_UNFOUND = 0.2  # and what each look takes that has not found one of the others
_FLUKE = 1  # wins of a workflow that gives way to guesses as soon as it is stuck
_TRUSTED = 0.9  # from here on, a goal that named a kind and was won without it is put down to luck


class Undertaking(NamedTuple):
    attempt: Attempt
    plan: Plan | None

    @property
    def act(self) -> Atom | None:
        return self.plan.proposal.act if self.plan and self.plan.proposal else None

    @property
    def is_stalled(self) -> bool:
        """Whether it goes on searching though all the things of its step are known, as the step cannot be done."""
        if not (self.plan and self.plan.proposal and self.plan.proposal.seeking):
            return False
        slots = [slot for slot in self.plan.pursuit.steps[self.plan.position].slots if slot != ANY]
        return all(self.attempt.binder.candidates(slot, self.plan.bound) for slot in slots)


class Agenda:
    def __init__(self, goal: str, readings: Sequence[Atom], situation: Situation) -> None:
        self._goal, self._readings, self._situation = goal, readings, situation
        self._trail, self._knowledge = situation.trail, situation.knowledge
        understood = ((each, found) for each in readings if (found := self._knowledge.workflows(each.template)))
        reading, workflows = next(understood, (Atom(""), []))
        usable = best_workflows([known for known in workflows if self._is_allowed(known.claim.steps)])
        trust = prod(each for role in reading.args if (each := self.interpreter.trust(role.kind)) < _TRUSTED)
        ways = [
            Way(each[0].claim.steps, each, trust * confidence.of_workflow(each, reading, self._knowledge))
            for each in usable
        ]
        self.literal = Aim(reading, ways)
        self._is_untried = bool(usable) and all(each[-1].votes.support <= _FLUKE for each in usable)
        self._spent: set[int] = set()
        self._guess = -1

    def begin(self) -> Undertaking:
        is_guessed = not self.literal.ways or self._is_misread()
        return (self._next() if is_guessed else None) or self._undertake(self.literal)

    def revise(self, current: Undertaking) -> Undertaking:
        """After a step. A guess also gives way to one whose things have turned up."""
        attempt, plan = current = current._replace(plan=current.attempt.plan())
        if reworded := self._reworded(current):
            return reworded
        is_tentative = attempt.aim.is_guess or self._is_untried
        if plan and plan.proposal and not (is_tentative and current.is_stalled):
            is_outranked = attempt.aim.is_guess and plan.proposal.seeking and self._best() != self._guess
            return (self._next() if is_outranked else None) or current
        if is_tentative or attempt.has_run_its_course:
            self._spent.add(self._guess)
            return self._next() or current
        return current

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self._goal, self._knowledge, list(self._trail.found_by))

    @cached_property
    def guesses(self) -> list[Guess]:
        """Steps that have been rejected for this very wording do not come back as a guess."""
        rejected = {_templates(steps) for each in self._readings for steps in self._knowledge.rejected(each.template)}
        rejected -= {_templates(way.steps) for way in self.literal.ways}
        possible = (guess for guess in self.interpreter.guesses() if self._is_allowed(guess.steps))
        found = [guess for guess in possible if _templates(guess.steps) not in rejected]
        plain = [guess for guess in found if not guess.variation]
        if plain and self.interpreter.has_grounds(plain[0]):
            return found
        # A word that a variation explains is no ground for falling back on the outline as it was.
        return [guess for guess in found if guess.variation and self._is_grounded(guess, guess.variation.ground)]

    def _is_grounded(self, guess: Guess, ground: Ground) -> bool:
        return ground != Ground.SAID or self.interpreter.has_grounds(guess)

    def _is_misread(self) -> bool:
        """Whether a role is a word that goals have had and that names no kind, or the goal names too little."""
        interpreter, things = self.interpreter, self._trail.found_by
        for role in self.literal.goal.args:
            is_thing = interpreter.is_kind(role.kind) or any(thing.fills(role) for thing in things)
            if not is_thing and interpreter.is_wording(role.name.split()[-1]):
                return True
        last = self.literal.ways[0].steps[-1]
        unsaid = [at for at, slot in enumerate(last.slots) if slot == ANY or self._is_found(slot.kind)]
        if not unsaid or len(last.slots) < 2 or not self.guesses:
            return False
        guessed = self.guesses[0].steps[-1]
        return guessed.template == last.template and any(guessed.slots[at].role >= 0 for at in unsaid)

    def _is_found(self, kind: str) -> bool:
        return bool(kind and self._knowledge.pooled.about(Find, kind))

    def _reworded(self, current: Undertaking) -> Undertaking | None:
        """The same way with another action in a step's place, if only that is on offer for the step's very things."""
        attempt, plan = current
        if not plan or (step := plan.pursuit.steps[plan.position]).roles < 2:
            return None
        if attempt.aim.variation and step.template == attempt.aim.variation.template:
            return None  # the known action is just what this goal does not ask for
        paired = (act for act in self._trail.offers or () if len(act.args) == len(step.slots))
        alike = [act for act in paired if attempt.binder.matches(Pattern(act.template, step.slots), act, plan.bound)]
        if not alike or any(act.template == step.template for act in alike):
            return None
        tried = {moment.act for moment in self._trail.moments}
        for new in [act.template for act in alike if act not in tried and self._may_stand_in(act, step.template)][:1]:
            steps = tuple(
                Pattern(new, old.slots) if old.template == step.template else old for old in plan.pursuit.steps
            )
            way = Way(steps, plan.pursuit.records, attempt.chances[plan.pursuit] * confidence.DOUBT)
            return self._undertake(attempt.aim._replace(ways=[way]))
        return None

    def _may_stand_in(self, act: Atom, template: str) -> bool:
        """If this episode has never been offered the step's action, and the other has ended a usable outline."""
        return template not in self._trail.ways and self.interpreter.has_won_by(act.template)

    def _undertake(self, aim: Aim) -> Undertaking:
        self._situation.note_change_of_aim(lambda thing: any(map(thing.fills, aim.goal.args)))
        attempt = Attempt(aim, self._situation)
        return Undertaking(attempt, attempt.plan())

    def _next(self) -> Undertaking | None:
        while (best := self._best()) is not None:
            if (undertaking := self._undertake(self._aim(self.guesses[best]))).act and not undertaking.is_stalled:
                self._guess = best
                return undertaking
            self._spent.add(best)
        return None

    def _best(self) -> int | None:
        kinds = {entity.kind for entity in self._trail.found_by}
        looks = sum(bool(moment.revealed) for moment in self._trail.moments)

        def score(at: int) -> float:
            missing = [role.kind for role in self.guesses[at].roles if role.kind not in kinds]
            return self.guesses[at].score - sum(
                min(_UNFOUND * looks, _ABSENT / 2) if self._is_found(kind) else _ABSENT for kind in missing
            )

        return max((at for at in range(len(self.guesses)) if at not in self._spent), key=score, default=None)

    def _aim(self, guess: Guess) -> Aim:
        """A guess is never sure: at best it has its share of the odds, with one doubt, or two if improvised."""
        share = 1 / sum(exp(other.score - guess.score) for other in self.guesses)
        wins, losses, _ = guess.records[-1].votes
        chance = confidence.next_win(wins, wins + losses) * share * confidence.DOUBT ** (1 + bool(guess.variation))
        return Aim(Atom("", guess.roles), [Way(guess.steps, guess.records, chance)], True, guess.variation)

    def _is_allowed(self, steps: Steps) -> bool:
        return all(step.template == SIGHTING or self._trail.allows(step.template) for step in steps)


def _templates(steps: Steps) -> tuple[str, ...]:
    return tuple(step.template for step in steps)
