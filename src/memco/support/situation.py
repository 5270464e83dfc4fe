"""Where a live episode stands: what has been tried and what can be done."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from memco.episodes import Event
from memco.local.claims import Failure, Refusal, Sequel
from memco.local.conditions import UNPROMPTED, sequel_claim
from memco.local.patterns import Pattern
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom, Entity
from memco.support.geography import Geography
from memco.support.knowledge import Knowledge

_ATTEMPTS = 2  # once more than should be needed, as another step may have undone it
_UNDONE = 16  # of the latest things meddled with, that may be put back


class Situation:
    def __init__(self, trail: Trail, knowledge: Knowledge) -> None:
        self.trail, self.knowledge = trail, knowledge
        self.last_worked: Moment | None = None
        self.just_failed: dict[Atom, int] = {}
        """What has failed since anything last worked, in order, with the class of reply."""
        self._successes: Counter[tuple[str, Atom]] = Counter()
        self._failures: Counter[tuple[str, Atom]] = Counter()
        self.covered: set[Atom] = set()
        """Actions that have nothing new to show."""
        self.searched: set[Entity] = set()
        """Things that have shown what they hold."""
        self.passed_over: Counter[Atom] = Counter()
        """How often each action was advised, and the agent did something else."""
        self.meddling: dict[Entity, Moment] = {}
        """The things that the agent has done something with against advice, and not since."""
        self.been: set[str] = set()
        self.touched: dict[Entity, int] = {}
        self._pending: dict[Entity, Moment] = {}
        """For each thing, the first step with it that has not been reversed."""
        self._reviewed = 0
        self._cases: dict[tuple[str, ...], tuple[int, int]] = {}
        self._latest: dict[str, Atom] = {}
        self.geography = Geography(trail, knowledge, self._may_move)

    def follow(self, event: Event) -> Moment | None:
        if (moment := self.trail.follow(event)) is None:
            return None
        act = moment.act
        moment.failed = moment.failed or self._is_refusal(moment)
        moment.previous = self.last_worked
        self.been.add(moment.destination)
        if moment.failed:
            self.just_failed[act] = moment.reply
            self._failures[moment.place, act] += 1
            return moment
        self._successes[moment.place, act] += 1
        self.last_worked, self._latest[act.template] = moment, act
        self.just_failed.clear()
        self.touched.update(dict.fromkeys(act.args, len(self.trail.moments)))
        self.covered.add(act)
        self.searched.update(act.args if moment.revealed else ())
        if act.template in self.trail.travel:
            self.geography.follow(moment)
        elif len(act.args) == 1 and moment.offers and (offers := self.trail.offers):
            # Doing this took its twins off the list, so it did for them too.
            self.covered.update(
                [twin for twin in moment.offers if twin.template == act.template and twin not in offers]
            )
        return moment

    def is_available(self, act: Atom) -> bool:
        """With no list to consult, an action is taken to be available wherever it has worked before."""
        if self.trail.offers is not None:
            return act in self.trail.offers
        if self._latest.get(act.template) == act or not self.trail.allows(act.template):
            return False
        pooled, sequel = self.knowledge.pooled, sequel_claim(act, self.last_worked)
        if sequel.after and pooled[sequel].support:
            return True
        unprompted = pooled[Sequel(*UNPROMPTED, Pattern(act.template))].support
        return 2 * unprompted > pooled[Failure(act.template)].against

    def note_progress(self) -> None:
        self._successes.clear()
        self._failures.clear()

    def note_handling(self, moment: Moment, *, was_advised: bool) -> None:
        """A second step with the same thing is taken to have undone the first."""
        if moment.thing and len(moment.act.args) > 1:
            if self.meddling.pop(moment.thing, None):
                self.note_detour()
            elif not was_advised:
                self.meddling[moment.thing] = moment

    def note_change_of_aim(self, wanted: Callable[[Entity], bool]) -> None:
        """What was done with other things for the old aim, and not reversed, is now meddling."""
        self.note_progress()
        pending, moments = self._pending, self.trail.moments[self._reviewed :]
        self._reviewed = len(self.trail.moments)
        for moment in moments:
            if moment.thing and len(moment.act.args) > 1 and not moment.failed:
                first = pending.setdefault(moment.thing, moment)
                if any(act.template == moment.act.template for act in self.reverses(first)):
                    del pending[moment.thing]
        self.meddling = {thing: moment for thing, moment in pending.items() if not wanted(thing)}

    def still_to_do(self, acts: tuple[str, ...]) -> tuple[str, ...]:
        """What is left of some actions, once those that have worked in this order are taken off."""
        seen, done = self._cases.get(acts, (0, 0))
        for moment in self.trail.moments[seen:]:
            done += not moment.failed and acts[done : done + 1] == (moment.act.text,)
        self._cases[acts] = len(self.trail.moments), done
        return acts[done:]

    def reverses(self, moment: Moment) -> list[Atom]:
        """What a step made possible with the very same things, if that sort of action has worked before."""
        alike = (act for act in moment.gained if set(act.args) == set(moment.act.args))
        return [act for act in alike if self.knowledge.pooled[Failure(act.template)].against]

    def undoing(self) -> Iterator[Atom]:
        """Untried actions on offer that would reverse meddling with a thing, wherever that leaves it."""
        for thing, moment in islice(reversed(self.meddling.items()), _UNDONE):
            templates = {act.template for act in self.reverses(moment)} if thing in self.trail.in_view() else ()
            offered = (act for act in self.trail.offers or () if act.template in templates and thing in act.args)
            yield from (act for act in offered if not self.attempts(act)) if templates else ()

    def note_detour(self, *passed_over: Atom) -> None:
        """The agent went its own way. Steps that had worked may be needed again, to get back."""
        self.passed_over.update(set(passed_over))
        self._successes.clear()

    def attempts(self, act: Atom) -> int:
        """How often an action has been tried from here since the episode last got anywhere."""
        return self._successes.get(key := (self.trail.place, act), 0) + self._failures.get(key, 0)

    def is_worth_trying(self, act: Atom) -> bool:
        return self.attempts(act) < _ATTEMPTS

    def _may_move(self, act: Atom) -> bool:
        return act not in self.just_failed and self.attempts(act) <= _ATTEMPTS

    def _is_refusal(self, moment: Moment) -> bool:
        if moment.changed:
            return False
        pooled, template = self.knowledge.pooled, moment.act.template
        support, against, _ = pooled[Refusal(template, moment.reply)]
        if support or against:
            return support > against
        # A new reply that ignores the action's entities, where none that worked ever has.
        has_worked = pooled[Failure(template)].against > 0
        ignored = bool(moment.act.args) and not moment.on_topic and not moment.revealed
        return has_worked and ignored and not pooled[Refusal(template, 0)].against
