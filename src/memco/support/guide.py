"""Advises one live episode. After it is built it does no I/O."""

from itertools import chain
from typing import NamedTuple

from memco.episodes import Action, Event, Opening
from memco.local.errands.claims import heading
from memco.local.trail import Moment, Trail
from memco.reading.forms import UNBOUND, Atom, Reading
from memco.support import candidates, confidence
from memco.support.advice import Advice, Entry, compose, is_sure, tone_for
from memco.support.advisers import adviser
from memco.support.agenda import Agenda, Undertaking
from memco.support.attempt import Aim, Attempt
from memco.support.errands.adviser import Errands
from memco.support.exploration import Experiments
from memco.support.knowledge import Knowledge
from memco.support.letdowns import Letdowns
from memco.support.planner import Plan
from memco.support.selection import Ranked, padding, select
from memco.support.situation import Situation
from memco.support.whims import whim

_READINGS = 4  # ways of reading a goal that are looked up


class _Choice(NamedTuple):
    plan: Plan | None
    selected: list[Ranked]
    act: Atom | None


class Guide:
    """It makes up its mind as each event arrives, so asking for advice changes nothing."""

    def __init__(self, knowledge: Knowledge, reading: Reading, opening: Opening, seed: str | None = None) -> None:
        """With a seed, it is the guide that experiments."""
        self._opening, self._events, self._explorer = opening, list[Event](), list[Guide]()
        self._knowledge, self._goal, self._observation = knowledge, opening.goal, opening.observation
        self._trail = trail = Trail(reading, opening)
        goals = trail.reading.goals()[:_READINGS]
        knowledge.focus(trail.scene, opening.goal, [*[goal.template for goal in goals], heading(opening.goal)])
        self._situation = Situation(trail, knowledge)
        self._is_experimenting = seed is not None
        self._adviser = adviser(opening, trail, knowledge)
        self._agenda: Agenda | None = None
        """None where errands take the place of workflows and cases."""
        if not isinstance(self._adviser, Errands):
            task = opening.goal, goals, self._situation
            self._agenda = Agenda(*task) if seed is None else Experiments(*task, seed)
        self._attempt, plan = self._agenda.begin() if self._agenda else (Attempt(Aim(Atom("")), self._situation), None)
        self._padding = padding(knowledge, self._attempt.binder.roles)
        self._letdowns = Letdowns(knowledge)
        self._milestones: set[Atom] = set()
        self._choice = self._choose(plan)

    @property
    def knows_goal(self) -> bool:
        return not self._agenda or bool(self._agenda.literal.ways)

    def follow(self, event: Event) -> None:
        moment = self._situation.follow(event)
        self._events.append(event)  # only now, as the reader may refuse it
        self._observation = event.observation
        if moment:
            self._letdowns.follow(moment, was_advised=moment.act == self._choice.act)
        if self._adviser:
            self._adviser.follow(event, moment)
        if moment and not moment.failed:
            self._note_detour(moment)
            self._note_progress(moment)
        current = Undertaking(self._attempt, self._choice.plan)
        self._attempt, plan = self._agenda.revise(current) if self._agenda else current
        self._choice = self._choose(plan)

    def advise(self) -> Advice:
        plan, selected, act = self._choice
        if not selected:
            return Advice()
        settings, action = self._knowledge.settings, self._write(act) if act else None
        chance = self._confidence(plan, act) if act else 0.0
        words = action if isinstance(action, str) else act.text if act else ""
        tone = tone_for(action, chance, was_passed_over=act in self._situation.passed_over)
        return Advice(
            text=compose(words, tone, selected, settings),
            action=action,
            confidence=chance,
            sure=act is not None and is_sure(act, action, chance, settings),
            entries=tuple([self._entry(each, plan) for each in selected]),
        )

    def explore(self, seed: str) -> Action | None:
        """A second guide follows the same events, so that exploring changes no advice."""
        if not self._explorer:
            self._explorer.append(
                Guide(self._knowledge, self._knowledge.grammar.read(self._opening), self._opening, seed)
            )
        explorer = self._explorer[0]
        for event in self._events[len(explorer._events) :]:
            explorer.follow(event)
        return explorer._venture(seed)

    def _venture(self, seed: str) -> Action | None:
        offers = self._trail.story.scene.menu.choices() if self._trail.story else self._trail.offers
        if (act := self._choice.act) and (action := self._write(act)) is not None:
            return action
        listed = sorted(offers or (), key=lambda act: act.text)
        return offers[whim(self._goal, listed, self._situation, seed)] if offers else None

    def _write(self, act: Atom) -> Action | None:
        return self._trail.reading.write(act) if (offers := self._trail.offers) is None else offers[act]

    def _note_progress(self, moment: Moment) -> None:
        if self._attempt.follow(moment):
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

    def _choose(self, plan: Plan | None) -> _Choice:
        binder, roles = self._attempt.binder, self._attempt.binder.roles
        found = chain(
            candidates.from_plan(plan, binder) if plan else (),
            self._adviser.candidates() if self._adviser else (),
            candidates.from_setbacks(self._situation, self._attempt.planner),
            candidates.from_cases(self._situation, roles) if self._agenda else (),
            self._padding,
        )
        allowed = (each for each in found if not each.act or self._trail.allows(each.act.template))
        selected = select(allowed, roles, (self._goal, self._observation), self._knowledge.settings)
        trial = plan.proposal.act if plan and plan.proposal and self._is_experimenting else None
        return _Choice(
            plan, selected, trial or next((each.candidate.act for each in selected if each.candidate.act), None)
        )

    def _confidence(self, plan: Plan | None, act: Atom) -> float:
        if self._adviser and self._adviser.act == act:
            return self._adviser.chance()
        if not (plan and plan.proposal and plan.proposal.act == act):
            return 0.0
        attempt = self._attempt
        setbacks = self._letdowns.count + attempt.has_run_its_course
        record = attempt.chances[plan.pursuit] * confidence.share_of_wins(plan.pursuit, attempt.chances, attempt.binder)
        return record * confidence.discount(plan, setbacks, self._situation, attempt.binder)

    def _entry(self, ranked: Ranked, plan: Plan | None) -> Entry:
        known, act, roles = ranked.candidate.known, ranked.candidate.act, self._attempt.binder.roles
        things = [*(plan.bound.values() if plan else ()), *ranked.candidate.things, *(act.args if act else ())]
        bindings = {role.name: thing.name for role in roles for thing in things if thing.fills(role) and thing != role}
        return Entry(self._knowledge.record(known), ranked.score, ranked.facets, bindings)
