"""Does what is due here, and otherwise heads for where more can be done or found."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from memco.episodes import Opening
from memco.local.errands.claims import LATER, Result, Source, Spot, Undoing, Upshot
from memco.local.errands.notes import ANYTHING, mark, says, sites, source_of, spelling, told, venue
from memco.local.errands.walk import Walk, place_of
from memco.local.pages import Page
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom
from memco.support.errands.chores import Chore, Chores
from memco.support.errands.lore import Lore, blend, shares
from memco.support.errands.misgivings import Misgivings
from memco.support.errands.partners import Partners
from memco.support.errands.roaming import Roamer, Way
from memco.support.errands.usable import Records, openers

_PARTNERS = 8  # that are tried for one thing
_REPEATS = 2  # times that a step may change nothing and get the same reply, before it is taken to be stuck
_TRIPS = 4  # times along one way with no chore done, from which the agent is going round in circles
_SLIM = 0.2  # odds against a partner, below which a second look round comes before trying another
_IN_PASSING = 0.02  # the need to go now to a place that must be come back to anyway


class Move(NamedTuple):
    """The next action, and the chores that it does or serves."""

    act: Atom
    chores: Sequence[Chore]
    is_deed: bool = False
    is_guess: bool = False


class Runner:
    """`general` is the widest general page, and `page` the goal's."""

    def __init__(self, opening: Opening, trail: Trail, errands: Sequence[Records], page: Page, general: Page) -> None:
        self._page, self._general, self._lore = page, general, page.view(Lore)
        self._walk = Walk(opening.observation, trail.offers or (), self._lore.exits, self._lore.places)
        self._roamer = Roamer(self._walk, page)
        self.chores, self.partners = Chores(errands, page), Partners(self._walk, self._lore)
        self.misgivings = Misgivings(errands, page)
        found = [each[0].claim for each in errands if each[0].claim.cue.source != Source.READ]
        self._is_open = any(map(self.partners.is_open, found))
        self._haunts: dict[tuple[int, ...], dict[Spot, float]] = {}
        self._trips: Counter[tuple[int, int]] = Counter()
        self.setbacks = 0
        self._visited: set[int] = set()
        """Places, since the last chore was done."""
        self._reading: Chore | None = None
        """The last that only told something. It may tell more once that has been done."""
        self._has_progressed = False
        self.chores.note_offers(self._walk.here.offers)
        self._repeats: Counter[tuple[Atom, str]] = Counter()
        self.partners.note(trail.found_by, are_here=True)
        self.follow(opening.observation, None)

    def follow(self, observation: str, moment: Moment | None) -> None:
        """Nothing is called for a second time by a look, or by a note that is read again."""
        walk, chores = self._walk, self.chores
        if moment:
            start, is_stale = walk.at, walk.here.replies.get(moment.act) == observation
            has_moved, source = walk.follow(moment), walk.source_of(moment)
            chores.note_offers(moment.gained)
            self.partners.note([*moment.shown, *moment.revealed], are_here=source != Source.READ)
            self._roamer.note(moment.act, start, has_moved=has_moved)
            self._trips[start, walk.at] += has_moved
            self.misgivings.follow(moment, source, walk.spots)
            self.setbacks += has_moved and self._trips[start, walk.at] == _TRIPS
            if not has_moved:
                self._note_deed(moment)
            is_new = not is_stale and place_of(observation) != walk.at
            chores.note_text(told(moment), source, walk.here.offers if is_new else (), moment.act)
        else:
            chores.note_text(sites(observation), None, () if place_of(observation) == walk.at else walk.here.offers)
        self._visited.add(walk.at)
        self._has_unseen = self._roamer.has_unseen()
        self.move = self._choose()

    def chances(self, chore: Chore) -> dict[int, float]:
        """Of each partner that a chore may be done with."""
        return self.partners.chances(chore, has_unseen=self._has_unseen) if chore.name else {}

    def may_meet_more(self) -> bool:
        """Whether unseen places may hold things whose partners depend on what they are."""
        return self._is_open and self._has_unseen

    def foreseen(self) -> list[Chore]:
        """The chores with a choice of partners that will be listed for the things of those at hand."""
        called = {(chore.name, chore.template) for chore in self.chores.all}
        sequels = [each for chore in self.chores.pending for each in self.chores.sequels(chore)]
        return [chore for chore in sequels if (chore.name, chore.template) not in called]

    def _note_deed(self, moment: Moment) -> None:
        if self._has_failed(moment):
            for chore in [each for each in self.chores.pending if each.is_met_by(moment.act)]:
                chore.failures += 1
                self.setbacks += 1
            return
        for chore in self.chores.pending if source_of(moment) != Source.READ else ():
            chore.failures = 0  # what stood in its way may be gone
        for chore in self.chores.note_step(moment.act):
            self._visited.clear()
            self._trips.clear()
            self.setbacks += self.chores.usually(chore.template, Result.END)
            self._has_progressed = source_of(moment) != Source.READ or chore.errand.cue.source <= Source.SAID
            self._reading = self._reading if self._has_progressed else chore
            support, against, _ = self._page[Upshot(chore.template, Result.REWARD)]
            if moment.reward is not None and support > against and len(self.partners.prior(chore)) > 1:
                chore.is_paid = moment.reward > 0
                if not chore.is_paid:
                    self._redo(chore)

    def _has_failed(self, moment: Moment) -> bool:
        """A listed step may be refused, too: it changes nothing though it used to, or always gets one reply."""
        source = source_of(moment)
        if moment.failed:
            return not any(self.chores.named_in(told(moment), source))
        if source != Source.READ or (moment.reward or 0) > 0:
            self._repeats.clear()
            return False
        self._repeats[moment.act, moment.observation] += 1
        is_stuck = self._repeats[moment.act, moment.observation] > _REPEATS
        return is_stuck or self.chores.usually(moment.act.template, Result.CHANGE)

    def _choose(self) -> Move | None:
        if not self.chores.pending and self._reading and self._has_progressed:
            self._reading.is_done = self._has_progressed = False
        if (move := self._pursue()) or self.chores.pending:
            return move or self._look_round() or self._give_up()
        # All is done and seen, and the game goes on: so a partner was wrong, or something was not listed at the time.
        doubts = {chore: odds for chore in self.chores.all if (odds := self._odds_against(chore))}
        if max(doubts.values(), default=0) < _SLIM and (move := self._look_round()):
            return move
        if doubts:
            self._redo(max(doubts, key=doubts.__getitem__))
        return self._pursue()

    def _give_up(self) -> Move | None:
        """On things that have turned up nowhere, as their names may have been misread."""
        missing = {chore.name for chore in self.chores.due() if chore.name and chore.name not in self._walk.spots}
        self.setbacks += len(missing)
        for chore in self.chores.pending:
            chore.is_done = chore.name in missing
        return self._pursue() if missing else None

    def _look_round(self) -> Move | None:
        """Heads for the nearest place that has not been seen since the last chore was done, or else any way."""
        routes = self._roamer.routes()
        ways = chain(
            (routes[place].first for place in routes if place not in self._visited), self._roamer.untaken(routes)
        )
        return Move(first, self.chores.due(), is_guess=True) if (first := next(ways, None)) else None

    def _odds_against(self, chore: Chore) -> float:
        prior = self.partners.prior(chore)
        if chore.is_paid or not chore.tried or len(prior) < 2 or len(chore.tried) >= _PARTNERS:
            return 0.0
        rivals = [prior[each] for each in prior if each not in chore.tried and each in self.partners.seen]
        return max(rivals, default=0.0) / prior.get(chore.tried[-1], min(prior.values()))

    def _redo(self, chore: Chore) -> None:
        """With all that led up to it."""
        if len(chore.tried) < _PARTNERS:
            self.setbacks += 1
            for each in self.chores.all:
                each.is_done &= each.name != chore.name

    def _pursue(self) -> Move | None:
        walk, routes = self._walk, self._roamer.routes()
        due = self.chores.due()
        partners = {chore: max(chances, key=chances.__getitem__) for chore in due if (chances := self.chances(chore))}
        if move := self._make_room():
            return move
        for chore in due:
            if act := next(self._doing(chore, partners.get(chore), walk.at), None):
                return Move(act, [chore], is_deed=True)
        for chore, partner in partners.items():
            if act := self._opening(chore, partner, walk.at):
                return Move(act, [chore])
        options = self._roamer.options(self._needs(due, partners, routes), routes)
        best = min(options, key=lambda option: (-option[0], option[1].text), default=None)
        return Move(best[1], due) if best else None

    def _make_room(self) -> Move | None:
        """If a chore's thing is here but its action is refused or not listed at all, undoes it for a finished thing."""
        here, pending = self._walk.here, self.chores.pending
        busy, listed = {chore.name for chore in pending}, {act.template for act in here.offers}
        for chore in [each for each in pending if each.name and (each.failures or each.template not in listed)]:
            undoings = {each.template for each in self._page.about(Undoing, chore.template)} & listed
            if undoings and any(says(text, chore.name) for text in [here.description, *self._roamer.contents()]):
                for act in here.offers:
                    if (
                        act.template in undoings
                        and act not in here.replies
                        and busy.isdisjoint(map(spelling, act.args))
                    ):
                        return Move(act, [chore])
        return None

    def _doing(self, chore: Chore, partner: int | None, place: int) -> Iterator[Atom]:
        """With no likely partner left, any that has not been tried."""
        for act in filter(chore.is_met_by, self._walk.places[place].listed(chore.template, chore.name)):
            if (own := chore.partner(act)) == partner or not (partner or (own and own in chore.tried[-1:])):
                yield act

    def _opening(self, chore: Chore, partner: int, at: int) -> Atom | None:
        """A step on the partner that has made such a chore possible before."""
        place, thing = self._walk.places[at], self.partners.seen.get(partner)
        firsts = sorted(openers(chore.errand.step, self._general)) if thing else ()
        listed = (act for first in firsts for act in place.offers if act.template == first)
        return next((act for act in listed if act not in place.replies and mark(act.args[0]) == partner), None)

    def _needs(self, due: Sequence[Chore], partners: dict[Chore, int], routes: dict[int, Way]) -> dict[Spot, float]:
        """How many of the chores' things each spot is expected to have."""
        places, sought = [], {}
        for chore in due:
            partner = partners.get(chore, ANYTHING)
            if (place := next((at for at in routes if any(self._doing(chore, partner, at))), None)) is not None:
                places.append(place)
            elif chore.slot >= 0 and chore.name not in self._walk.spots:
                sought[chore.name or chore.errand.cue.sign] = chore.signs
            elif (place := self.partners.places.get(partner)) and (
                place not in self._visited or self._opening(chore, partner, place)
            ):
                places.append(place)
            elif partner and not place:
                sought[partner] = [partner, venue(chore.template, partner)]
            else:
                sought[chore.template] = [venue(chore.template, partner)]
        needs: dict[Spot, float] = defaultdict(float)
        for signs in sought.values():
            for spot, chance in self._whereabouts(tuple(signs)).items():
                needs[spot] += chance
        ends = self._ends() if sought else ()
        for place in places:
            needs[Spot(place)] += _IN_PASSING if place in ends else 1
        return needs

    def _whereabouts(self, signs: tuple[int, ...]) -> dict[Spot, float]:
        if signs not in self._haunts:
            self._haunts[signs] = blend(map(self._lore.haunts.get, signs))
        chances: dict[Spot, float] = defaultdict(float)
        for spot, chance in self._haunts[signs].items():
            if spot.probe == LATER and spot.place not in self._visited:
                chances[Spot(spot.place)] += chance
            elif spot.probe != LATER and not self._roamer.is_searched(spot):
                chances[spot] += chance
        return shares(chances)

    def _ends(self) -> set[int]:
        """The places where the things of chores to come will come about."""
        unseen = (chore for chore in self.chores.pending if chore.name not in self._walk.spots)
        haunts = filter(None, (self._lore.haunts.get(chore.signs[0]) for chore in unseen))
        usual = (max(sorted(spots), key=spots.__getitem__) for spots in haunts)
        return {spot.place for spot in usual if spot.probe == LATER}
