"""Where a live episode stands: what has been tried, what can be done, and how to get about."""

from collections import Counter, deque
from collections.abc import Callable

from memco.episodes import Event
from memco.local.claims import Failure, Move, Refusal, Sequel
from memco.local.conditions import UNPROMPTED, sequel_claim
from memco.local.patterns import Pattern
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom, Entity
from memco.support.knowledge import Knowledge

_ATTEMPTS = 2  # once more than should be needed, as the agent may have wandered off in between


class Situation:
    def __init__(self, trail: Trail, knowledge: Knowledge) -> None:
        self.trail, self.knowledge = trail, knowledge
        self.last_worked: Moment | None = None
        self.just_failed: dict[Atom, int] = {}
        """What has failed since anything last worked, in order, with the class of reply."""
        self._attempts: Counter[tuple[str, Atom]] = Counter()
        self.covered: set[Atom] = set()
        """Actions that have nothing new to show."""
        self.searched: set[Entity] = set()
        """Things that have shown what they hold."""
        self.touched: dict[Entity, int] = {}
        self._latest: dict[str, Atom] = {}
        self._edges: dict[str, dict[str, str]] = {}
        self._exits: dict[str, list[str]] = {}

    def follow(self, event: Event) -> Moment | None:
        if (moment := self.trail.follow(event)) is None:
            return None
        act = moment.act
        moment.failed = moment.failed or self._is_refusal(moment)
        moment.previous = self.last_worked
        self._attempts[moment.place, act] += 1
        if moment.failed:
            self.just_failed[act] = moment.reply
            return moment
        self.last_worked, self._latest[act.template] = moment, act
        self.just_failed.clear()
        self.touched.update(dict.fromkeys(act.args, len(self.trail.moments)))
        self.covered.add(act)
        self.searched.update(act.args if moment.revealed else ())
        if act.template in self.trail.travel:
            self._map(moment)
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
        if self._latest.get(act.template) == act:
            return False
        pooled, sequel = self.knowledge.pooled, sequel_claim(act, self.last_worked)
        if sequel.after and pooled[sequel].support:
            return True
        unprompted = pooled[Sequel(*UNPROMPTED, Pattern(act.template))].support
        return 2 * unprompted > pooled[Failure(act.template)].against

    def note_progress(self) -> None:
        self._attempts.clear()

    def attempts(self, act: Atom) -> int:
        """How often an action has been tried from here since the episode last got anywhere."""
        return self._attempts[self.trail.place, act]

    def is_worth_trying(self, act: Atom) -> bool:
        return self.attempts(act) < _ATTEMPTS

    def head_for(self, wanted: Callable[[str], bool]) -> tuple[Atom, int] | None:
        """The first move and the length of the shortest known way to another place that is wanted."""
        here = {offer.text: offer for offer in self.trail.offers or ()}
        start = self.trail.place
        queue = deque((place, here[act], 1) for act, place in self._moves(start) if act in here)
        seen = {start}
        while queue:
            place, first, length = queue.popleft()
            if place not in seen and first not in self.just_failed and self.attempts(first) <= _ATTEMPTS:
                if wanted(place):
                    return first, length
                seen.add(place)
                queue.extend((onward, first, length + 1) for _, onward in self._moves(place))
        return None

    def head_out(self) -> Atom | None:
        """The first move towards an exit that this episode has not taken."""
        taken = self._edges.get(self.trail.place, {})
        fresh = [act for act in self.trail.exits() if act.text not in taken and self.is_worth_trying(act)]
        if fresh:
            return min(fresh, key=lambda act: (act in self.covered, act.text))
        way = self.head_for(lambda place: not self._edges.get(place, {}).keys() >= set(self._exits.get(place, ())))
        return way[0] if way else None

    def _moves(self, place: str) -> list[tuple[str, str]]:
        """The edges out of a place: this episode's, or else the scene's commonest."""
        page = self.knowledge.scene.page
        remembered = sorted(page.about(Move, place), key=lambda move: (page[move].support, move.destination))
        return sorted(({move.act: move.destination for move in remembered} | self._edges.get(place, {})).items())

    def _map(self, moment: Moment) -> None:
        travel = self.trail.travel
        self._edges.setdefault(moment.place, {})[moment.act.text] = moment.destination
        self._exits[moment.place] = [act.text for act in moment.offers or () if act.template in travel]
        self._exits[moment.destination] = [act.text for act in self.trail.exits()]

    def _is_refusal(self, moment: Moment) -> bool:
        if moment.changed:
            return False
        pooled, template = self.knowledge.pooled, moment.act.template
        support, against, _ = pooled[Refusal(template, moment.reply)]
        if support or against:
            return support > against
        # A new reply that ignores the action's entities, where none that worked ever has.
        has_worked = pooled[Failure(template)].against > 0
        return has_worked and bool(moment.act.args) and not moment.on_topic and not pooled[Refusal(template, 0)].against
