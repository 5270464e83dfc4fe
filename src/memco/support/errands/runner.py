"""Does what is due here, and otherwise heads for where more can be done or found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memco.episodes import Opening
from memco.local.errands.claims import LATER, Paid, Source, Spot
from memco.local.errands.notes import mark, source_of
from memco.local.errands.walk import Walk, place_of
from memco.local.pages import Page
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom
from memco.support.errands.chores import Chore, Chores
from memco.support.errands.lore import Lore, blend, shares
from memco.support.errands.partners import Partners
from memco.support.errands.roaming import Roamer, Way
from memco.support.errands.usable import Records, openers

_PARTNERS = 8  # that are tried for one thing
_IN_PASSING = 0.02  # the need to go now to a place that must be come back to anyway


class Move(NamedTuple):
    """The next action, and the chores that it does or serves."""

    act: Atom
    chores: Sequence[Chore]
    is_deed: bool = False


class Runner:
    """`general` is the widest general page, and `page` the goal's."""

    def __init__(self, opening: Opening, trail: Trail, errands: Sequence[Records], page: Page, general: Page) -> None:
        self._page, self._general, self._lore = page, general, page.view(Lore)
        self._walk = Walk(opening.observation, trail.offers or (), self._lore.exits, self._lore.places)
        self._roamer = Roamer(self._walk, page)
        self.chores, self.partners = Chores(errands, page), Partners(self._walk, self._lore)
        self._open = [each for each in errands if self.partners.is_open(each[0].claim)]
        self.setbacks = 0
        self._visited: set[int] = set()
        """Places, since the last chore was done."""
        self._reading: Chore | None = None
        """The last that only told something. It may tell more once that has been done."""
        self._has_progressed = False
        self.chores.note_offers(self._walk.here.offers)
        self.partners.note(trail.found_by)
        self.follow(opening.observation, None)

    def follow(self, observation: str, moment: Moment | None) -> None:
        """A description of the place calls for nothing a second time."""
        walk, chores, source = self._walk, self.chores, source_of(moment)
        if moment:
            has_moved = walk.follow(moment)
            chores.note_offers(moment.gained)
            self.partners.note([*moment.shown, *moment.revealed])
            if not has_moved:
                self._roamer.note_stay(moment.act)
                self._note_deed(moment, has_failed=moment.failed and not any(chores.named_in(observation, source)))
            self._visited.add(walk.at)
        chores.note_text(observation, source, () if place_of(observation) == walk.at else walk.here.offers)
        self.move = self._choose()

    def chances(self, chore: Chore) -> dict[int, float]:
        """Of each partner that a chore may be done with."""
        return self.partners.chances(chore, has_unseen=self._roamer.has_unseen()) if chore.name else {}

    def may_meet_more(self) -> bool:
        """Whether unseen places may hold things whose partners depend on what they are."""
        return bool(self._open) and self._roamer.has_unseen()

    def foreseen(self) -> list[Chore]:
        """The chores with a choice of partners that will be listed for the things of those at hand."""
        called = {(chore.name, chore.template) for chore in self.chores.all}
        listed = [each for each in self._open if each[0].claim.cue.source == Source.LISTED]
        names = dict.fromkeys([chore.name for chore in self.chores.pending if chore.name])
        chores = [Chore(each, name) for each in listed for name in names]
        return [chore for chore in chores if (chore.name, chore.template) not in called]

    def _note_deed(self, moment: Moment, *, has_failed: bool) -> None:
        if has_failed:
            for chore in [each for each in self.chores.pending if each.is_met_by(moment.act)]:
                chore.failures += 1
                self.setbacks += 1
            return
        for chore in self.chores.note_step(moment.act):
            self._visited.clear()
            self._has_progressed = source_of(moment) != Source.READ or chore.errand.cue.source <= Source.SAID
            self._reading = self._reading if self._has_progressed else chore
            support, against, _ = self._page[Paid(chore.template)]
            if moment.reward is not None and support > against and len(self.partners.prior(chore)) > 1:
                chore.is_paid = moment.reward > 0
                if not chore.is_paid:
                    self._redo(chore)

    def _choose(self) -> Move | None:
        if not self.chores.pending and self._reading and self._has_progressed:
            self._reading.is_done = self._has_progressed = False
        if (move := self._pursue()) or self.chores.pending:
            return move
        # All is done and seen, and the game goes on: so a partner was wrong.
        if doubts := {chore: odds for chore in self.chores.all if (odds := self._odds_against(chore))}:
            self._redo(max(doubts, key=doubts.__getitem__))
        return self._pursue()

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
        for chore in due:
            if act := next(self._doing(chore, partners.get(chore), walk.at), None):
                return Move(act, [chore], is_deed=True)
        for chore, partner in partners.items():
            if act := self._opening(chore, partner):
                return Move(act, [chore])
        options = self._roamer.options(self._needs(due, partners, routes), routes)
        best = min(options, key=lambda option: (-option[0], option[1].text), default=None)
        return Move(best[1], due) if best else None

    def _doing(self, chore: Chore, partner: int | None, place: int) -> Iterator[Atom]:
        """With no likely partner left, any that has not been tried."""
        for act in filter(chore.is_met_by, self._walk.places[place].offers):
            if (own := chore.partner(act)) == partner or not (partner or (own and own in chore.tried[-1:])):
                yield act

    def _opening(self, chore: Chore, partner: int) -> Atom | None:
        """A step on the partner that has made such a chore possible before."""
        firsts = openers(chore.errand.step, self._general)
        untried = (act for act in self._walk.here.offers if act.template in firsts)
        ways = (act for act in untried if act not in self._walk.here.replies and mark(act.args[0]) == partner)
        return next(ways, None)

    def _needs(self, due: Sequence[Chore], partners: dict[Chore, int], routes: dict[int, Way]) -> dict[Spot, float]:
        """How many of the chores' things each spot is expected to have."""
        places, sought = [], {}
        for chore in due:
            partner = partners.get(chore)
            if (place := next((at for at in routes if any(self._doing(chore, partner, at))), None)) is not None:
                places.append(place)
            elif chore.name not in self._walk.spots:
                sought[chore.name or chore.errand.cue.sign] = chore.signs
            elif partner in self.partners.seen:
                places.append(self.partners.seen[partner][1])
            elif partner:
                sought[partner] = [partner]
        needs: dict[Spot, float] = defaultdict(float)
        for signs in sought.values():
            for spot, chance in self._whereabouts(signs).items():
                needs[spot] += chance
        ends = self._ends() if sought else ()
        for place in places:
            needs[Spot(place)] += _IN_PASSING if place in ends else 1
        return needs

    def _whereabouts(self, signs: Sequence[int]) -> dict[Spot, float]:
        chances: dict[Spot, float] = defaultdict(float)
        for spot, chance in blend(map(self._lore.haunts.get, signs)).items():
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
