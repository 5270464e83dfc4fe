"""Advises one live episode. After it is built it does no I/O."""

import random
from collections import Counter
from itertools import chain
from typing import NamedTuple

from memco.episodes import Action, Event, Opening, Step
from memco.local.claims import Failure
from memco.local.patterns import SIGHTING
from memco.local.trail import Moment, Trail
from memco.reading.forms import UNBOUND, Atom, Reading
from memco.support import candidates, confidence
from memco.support.advice import Advice, Entry, compose, tone_for
from memco.support.analogy.analogy import analogy
from memco.support.binding import Binder
from memco.support.knowledge import Knowledge
from memco.support.letdowns import Letdowns
from memco.support.lookahead.foresight import Foresight
from memco.support.planner import Plan, Planner
from memco.support.pursuit import Pursuit, best_workflows
from memco.support.search import Search
from memco.support.selection import Ranked, select
from memco.support.situation import Situation

_READINGS = 4  # ways of reading a goal that are looked up
_GOAL_PULL = 4  # how much more an exploring agent favours an action for each word that it shares with the goal
_NOVELTY = 2  # and one of a template that has never worked for anyone


class _Choice(NamedTuple):
    plan: Plan | None
    selected: list[Ranked]
    act: Atom | None


class Guide:
    """It makes up its mind as each event arrives, so asking for advice changes nothing."""

    def __init__(self, knowledge: Knowledge, reading: Reading, opening: Opening) -> None:
        self._knowledge, self._goal, self._observation = knowledge, opening.goal, opening.observation
        self._trail = trail = Trail(reading, opening)
        goals = trail.reading.goals()[:_READINGS]
        knowledge.focus(trail.scene, opening.goal, [goal.template for goal in goals])
        understood = ((goal, found) for goal in goals if (found := knowledge.workflows(goal.template)))
        goal, workflows = next(understood, (Atom(""), []))
        workflows = [
            known
            for known in workflows
            if all(step.template == SIGHTING or trail.allows(step.template) for step in known.claim.steps)
        ]
        self._situation = Situation(trail, knowledge)
        self._binder, search = Binder(self._situation, goal.args), Search(self._situation, goal)
        self._planner = Planner(self._situation, self._binder, search)
        self._pursuits = {
            Pursuit(versions, self._binder, search.probes): confidence.track_record(versions, knowledge)
            * confidence.casting(versions[0].claim.steps, goal.args, knowledge)
            for versions in best_workflows(workflows)
        }
        is_fixed = knowledge.settings.selection == "fixed"
        self._padding = list(candidates.regardless(knowledge, goal.args)) if is_fixed else []
        self._foresight = Foresight(trail, knowledge) if trail.wanted and knowledge.settings.lookahead else None
        self._analogy = trail.story and analogy(trail.story, knowledge)
        self._letdowns = Letdowns(knowledge)
        self._milestones: set[Atom] = set()
        self._choice = self._choose()

    @property
    def knows_goal(self) -> bool:
        return bool(self._pursuits)

    def follow(self, event: Event) -> None:
        moment = self._situation.follow(event)
        self._observation = event.observation
        if moment:
            self._letdowns.follow(moment, was_advised=moment.act == self._choice.act)
        if self._foresight:
            self._foresight.follow(moment.act if moment else None)
        if self._analogy and isinstance(event, Step):
            self._analogy.follow()
        if moment and not moment.failed:
            self._note_detour(moment)
            self._note_progress(moment)
        self._choice = self._choose()

    def advise(self) -> Advice:
        plan, selected, act = self._choice
        if not selected:
            return Advice()
        settings, offers = self._knowledge.settings, self._trail.offers
        action = None if act is None else self._trail.reading.write(act) if offers is None else offers[act]
        chance = self._confidence(plan, act) if act else 0.0
        complete = action is not None and act is not None and UNBOUND not in act.args
        words = action if isinstance(action, str) else act.text if act else ""
        tone = tone_for(action, chance, was_passed_over=act in self._situation.passed_over)
        return Advice(
            text=compose(words, tone, selected, settings),
            action=action,
            confidence=chance,
            sure=complete and chance > 0 and chance >= settings.sure_threshold,
            entries=tuple([self._entry(each, plan) for each in selected]),
        )

    def explore(self, seed: str) -> Action | None:
        """The advice if there is any. Otherwise a draw that favours the goal's words and the untried."""
        if (advised := self.advise().action) is not None:
            return advised
        if not (offers := self._trail.story.scene.menu.choices() if self._trail.story else self._trail.offers):
            return None
        goal, pooled = set(self._goal.casefold().replace(".", " ").split()), self._knowledge.pooled
        done = Counter(moment.act for moment in self._trail.moments)
        acts = sorted(offers, key=lambda act: act.text)
        weights = [
            _GOAL_PULL ** min(len(goal.intersection(act.text.casefold().split())), len(act.args) + 1)
            * (1 if pooled[Failure(act.template)].against else _NOVELTY)
            / (1 + done[act]) ** 3
            for act in acts
        ]
        return offers[random.Random(f"{seed} {done.total()}").choices(acts, weights)[0]]

    def _note_progress(self, moment: Moment) -> None:
        if sum([pursuit.follow(moment, self._trail.offers) for pursuit in self._pursuits]):
            self._planner.handled.update(filter(None, [moment.thing]))
            self._situation.meddling.pop(moment.thing or UNBOUND, None)
            # Doing an undone step again is not progress, or two attempts could take turns for ever.
            if moment.act not in self._milestones:
                self._milestones.add(moment.act)
                self._situation.note_progress()
                self._letdowns.note_progress()

    def _note_detour(self, moment: Moment) -> None:
        plan, _, advised = self._choice
        self._situation.note_handling(moment, was_advised=advised in (None, moment.act))
        if moment.act != advised and plan and (meant := plan.proposal):
            self._situation.note_detour(meant.act, (meant.seeking and meant.towards) or meant.act)

    def _choose(self) -> _Choice:
        plan, roles = self._planner.plan([each for each in self._pursuits if not each.complete]), self._binder.roles
        found = chain(
            candidates.from_plan(plan, self._binder) if plan else (),
            self._foresight.candidates() if self._foresight else (),
            self._analogy.candidates() if self._analogy else (),
            candidates.from_setbacks(self._situation, self._planner),
            candidates.from_cases(self._situation, roles),
            self._padding,
        )
        allowed = (each for each in found if not each.act or self._trail.allows(each.act.template))
        selected = select(allowed, roles, (self._goal, self._observation), self._knowledge.settings)
        return _Choice(plan, selected, next((each.candidate.act for each in selected if each.candidate.act), None))

    def _confidence(self, plan: Plan | None, act: Atom) -> float:
        if self._foresight and self._foresight.act == act:
            return self._foresight.chance()
        if self._analogy and self._analogy.act == act:
            return self._analogy.chance()
        if not (plan and plan.proposal and plan.proposal.act == act):
            return 0.0
        setbacks = self._letdowns.count + any(pursuit.complete for pursuit in self._pursuits)
        return self._pursuits[plan.pursuit] * confidence.discount(plan, setbacks, self._situation, self._binder)

    def _entry(self, ranked: Ranked, plan: Plan | None) -> Entry:
        known, act, roles = ranked.candidate.known, ranked.candidate.act, self._binder.roles
        things = [*(plan.bound.values() if plan else ()), *ranked.candidate.things, *(act.args if act else ())]
        bindings = {role.name: thing.name for role in roles for thing in things if thing.fills(role) and thing != role}
        return Entry(self._knowledge.record(known), ranked.score, ranked.facets, bindings)
