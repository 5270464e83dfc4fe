"""Advises one live episode. After it is built it does no I/O."""

import random
from itertools import chain

from memco.episodes import Action, Event, Opening
from memco.local.claims import Failure, Find
from memco.local.trail import Trail
from memco.reading.forms import UNBOUND, Atom, Entity
from memco.support import candidates
from memco.support.advice import Advice, Entry, compose
from memco.support.binding import Binder
from memco.support.knowledge import Knowledge
from memco.support.planner import Plan, Planner
from memco.support.pursuit import Pursuit, best_workflows
from memco.support.search import Search
from memco.support.selection import Ranked, select
from memco.support.situation import Situation

_READINGS = 4  # ways of reading a goal that are looked up
_DOUBT = 0.5  # what each sign that the workflow does not fit leaves of the confidence
_GOAL_PULL = 4  # how much more an exploring agent favours an action for each word that it shares with the goal


class Guide:
    def __init__(self, knowledge: Knowledge, opening: Opening) -> None:
        self._knowledge, self._goal = knowledge, opening.goal
        self._trail = Trail(knowledge.grammar.read(opening), opening)
        goals = self._trail.reading.goals()[:_READINGS]
        knowledge.focus(self._trail.scene, opening.goal, [goal.template for goal in goals])
        understood = ((goal, found) for goal in goals if (found := knowledge.workflows(goal.template)))
        goal, workflows = next(understood, (Atom(""), []))
        self._roles = goal.args
        self._situation = Situation(self._trail, knowledge)
        self._binder = binder = Binder(self._situation, self._roles)
        search = Search(self._situation, goal)
        self._planner = Planner(self._situation, binder, search)
        self._pursuits = [Pursuit(versions, binder, search.probes) for versions in best_workflows(workflows)]
        self._letdowns = 0
        self._choice: tuple[Plan | None, list[Ranked], Atom | None] | None = None

    @property
    def knows_goal(self) -> bool:
        return bool(self._pursuits)

    def follow(self, event: Event) -> None:
        _, _, suggested = self._choose()
        self._choice = None
        if (moment := self._situation.follow(event)) is None:
            return
        if moment.failed:
            self._letdowns += moment.act == suggested
        elif sum([pursuit.follow(moment, self._trail.offers) for pursuit in self._pursuits]):
            self._planner.handled.update(filter(None, [moment.thing]))
            self._situation.note_progress()

    def advise(self) -> Advice:
        plan, selected, act = self._choose()
        if not selected:
            return Advice()
        settings, offers = self._knowledge.settings, self._trail.offers
        action = None if act is None else self._trail.reading.write(act) if offers is None else offers[act]
        lead = f"Next: {action if isinstance(action, str) else act.text}" if act else ""
        confidence = self._confidence(plan) if plan and plan.proposal and plan.proposal.act == act else 0.0
        complete = action is not None and act is not None and UNBOUND not in act.args
        return Advice(
            text=compose(lead, selected, settings.token_budget),
            action=action,
            confidence=confidence,
            sure=complete and confidence > 0 and confidence >= settings.sure_threshold,
            entries=tuple([self._entry(each, plan) for each in selected]),
        )

    def explore(self, seed: str) -> Action | None:
        """The advice if there is any. Otherwise a draw that favours the goal's words and the untried."""
        if (advised := self.advise().action) is not None or not (offers := self._trail.offers):
            return advised
        goal, pooled = set(self._goal.casefold().replace(".", " ").split()), self._knowledge.pooled
        done = [moment.act for moment in self._trail.moments]
        acts = sorted(offers, key=lambda act: act.text)
        weights = [
            _GOAL_PULL ** min(len(goal.intersection(act.text.casefold().split())), len(act.args) + 1)
            * (2 if not pooled[Failure(act.template)].against else 1)
            / (1 + done.count(act)) ** 3
            for act in acts
        ]
        return offers[random.Random(f"{seed} {len(done)}").choices(acts, weights)[0]]

    def _choose(self) -> tuple[Plan | None, list[Ranked], Atom | None]:
        if self._choice is None:
            plan = self._planner.plan([pursuit for pursuit in self._pursuits if not pursuit.complete])
            found = chain(
                candidates.from_plan(plan, self._binder) if plan else (),
                candidates.from_setbacks(self._situation, self._planner),
                candidates.from_cases(self._situation, self._goal, self._roles),
            )
            selected = select(found, self._roles, self._knowledge.settings)
            self._choice = plan, selected, next((each.candidate.act for each in selected if each.candidate.act), None)
        return self._choice

    def _confidence(self, plan: Plan) -> float:
        """How often the workflow has won, by Laplace's rule, less for each sign that this time is different."""
        support, against, _ = plan.pursuit.versions[-1].votes
        doubts = self._letdowns + (not plan.first_choice) + any(pursuit.complete for pursuit in self._pursuits)
        doubts += sum(map(self._is_strange, self._roles)) + self._is_guessing(plan)
        return (support + 1) / (support + against + 2) * _DOUBT**doubts

    def _is_guessing(self, plan: Plan) -> bool:
        """Whether the workflow acts on one of several things, and neither it nor the goal says which."""
        objects = {step.slots[0] for step in plan.pursuit.steps if step.slots and step.slots[0].kind and not step.roles}
        return any(len(self._binder.candidates(slot, {})) > 1 for slot in objects)

    def _is_strange(self, role: Entity) -> bool:
        if self._knowledge.pooled.about(Find, role.kind):
            return False
        return not any(entity.fills(role) for entity in self._trail.found_by)

    def _entry(self, ranked: Ranked, plan: Plan | None) -> Entry:
        things = [*(plan.bound.values() if plan else ()), *ranked.candidate.things]
        things += ranked.candidate.act.args if ranked.candidate.act else ()
        bindings = {
            role.name: thing.name for role in self._roles for thing in things if thing.fills(role) and thing != role
        }
        return Entry(self._knowledge.record(ranked.candidate.known), ranked.score, ranked.facets, bindings)
