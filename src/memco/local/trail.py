"""One episode as a graph of states, actions and outcomes. Induction and live advice both read it."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct

from memco.digests import digest
from memco.episodes import Action, Event, Opening, Step
from memco.local.banners import Banners
from memco.local.precedents.story import Story
from memco.reading.forms import PROSE, Atom, Entity, Reading
from memco.reading.phrases.reader import PhraseReading

START_PLACE = ""
BACKLOG = 300
"""How many actions, things or places out of sight are weighed, so that a step costs no more in a long episode."""
_EXITS = 3  # a step that leaves more than this many old choices for each new one has not led anywhere else
_REPLY_CLASSES = 4096  # replies are kept as one of this many classes: no text is shared, and counts stay bounded


class Moment(Struct, eq=False):
    """A step and its outcome. `reply` is the class of what came back; `on_topic`, whether that named its entities."""

    act: Atom
    offers: Mapping[Atom, Action] | None
    """What was available beforehand."""
    enabler: "Moment | None"
    """The step that made this one available."""
    state: frozenset[Atom] | None = None
    result: frozenset[Atom] | None = None
    """The facts that held before and after, if the world is shown whole."""
    previous: "Moment | None" = None
    """The last step before it that worked."""
    observation: str = ""
    reward: float | None = None
    left: Mapping[Atom, Action] | None = None
    """What was available afterwards."""
    thing: Entity | None = None
    """What it acts on, as against where or with what."""
    reply: int = 0
    on_topic: bool = False
    shown: tuple[Entity, ...] = ()
    revealed: tuple[Entity, ...] = ()
    gained: tuple[Atom, ...] = ()
    changed: bool = False
    failed: bool = False
    place: str = ""
    destination: str = ""


class Way(NamedTuple):
    """Where an action was last available, and the step that made it so."""

    place: str
    enabler: Moment | None


class Trail:
    def __init__(self, reading: Reading, opening: Opening) -> None:
        self.reading = reading
        self.moments: list[Moment] = []
        self.news: list[tuple[int, str]] = []
        """What came without a step, and after how many."""
        self.found_by: dict[Entity, Moment | None] = {}
        self.things: list[Entity] = []
        """The keys of `found_by`, so that a reader of them can go on from where it was."""
        self.by_kind: dict[str, list[Entity]] = {}
        self.names: set[str] = set()
        self.beside: dict[Entity, tuple[Entity, ...]] = {}
        """The entities that each one came with, such as the shelf that a mug was on."""
        self.ways: dict[str, dict[Atom, Way]] = {}
        """Every action that has been available, by template, the latest last."""
        self.travel: set[str] = set()
        """The templates that lead from one place to another."""
        self.place = START_PLACE
        self._view: tuple[object, set[Entity]] = None, set()
        self._handled: set[Entity] = set()
        self._banners = Banners()
        percept = reading.percept(opening.observation, opening.actions, None)
        self.offers, self._templates = percept.offers, percept.templates
        self.opening_state = self.state = percept.state
        self.wanted = percept.wanted
        self.story = Story(reading) if isinstance(reading, PhraseReading) else None
        self._opening_offers = percept.offers or {}
        self._opening_heading = percept.heading
        self._notice(percept.entities, tuple(self._opening_offers), None)
        self.scene = digest(sorted(opening.actions or opening.tools or ()) or _scenery(opening))

    def follow(self, event: Event) -> Moment | None:
        """Take in an event. Only a step that is more than a thought becomes a moment."""
        if not isinstance(event, Step):
            percept = self.reading.percept(event.observation, None, None)
            self._notice(percept.entities, (), None)
            self.news.append((len(self.moments), event.observation))
            self.state = self.state if percept.state is None else percept.state
            return None
        act, before = self.reading.act(event.action), self.offers
        percept = self.reading.percept(event.observation, event.actions, act)
        if self.story:
            self.story.follow(act)
        offers = before if percept.offers is None else percept.offers
        state = self.state if percept.state is None or event.error else percept.state
        gained = tuple([offer for offer in offers or () if offer not in before] if before else offers or ())
        shifted = bool(gained) or len(offers or ()) != len(before or ()) or state != self.state
        listed = before is not None and act in before
        is_prose = isinstance(event.action, str) and [arg.kind for arg in act.args] == [PROSE]
        if is_prose and not (shifted or listed or event.error or event.reward):
            self.offers = offers  # the same, unless the first list is an empty one
            return None

        enabler = self.ways[act.template][act].enabler if listed and act not in self._opening_offers else None
        moment = Moment(
            act, before, enabler, self.state, state, place=self.place, shown=percept.entities, gained=gained
        )
        moment.observation = self._banners.strip(act.text, event.observation)
        moment.reward, moment.left = event.reward, offers
        self.offers, self.state = offers, state
        if self._is_travel(moment):
            self.travel.add(act.template)
            self.place = self._locate(percept.heading)
        moment.destination = self.place
        moment.revealed = self._notice(percept.entities, gained, moment)
        moment.thing = self._acted_on(moment)
        moment.reply = 1 + crc32("\n".join([fact.template for fact in percept.facts]).encode()) % _REPLY_CLASSES
        moment.on_topic = any(fact.args for fact in percept.facts)
        # With no list, a new name proves nothing: an error may name its cause.
        moment.changed = shifted or (offers is not None and bool(moment.revealed)) or (event.reward or 0) > 0
        moment.failed = event.error or (before is not None and not listed and not moment.changed)
        self.moments.append(moment)
        return moment

    def allows(self, template: str) -> bool:
        return self._templates is None or template in self._templates

    def in_mind(self, template: str) -> list[Atom]:
        """A template's actions that are on offer or lately were, the latest last."""
        ways, offers = self.ways.get(template, {}), self.offers or {}
        if len(ways) <= BACKLOG:
            return list(ways)
        lately = dict.fromkeys(islice(reversed(ways), BACKLOG))
        return [*[act for act in offers if act.template == template and act not in lately], *reversed(lately)]

    def exits(self) -> list[Atom]:
        return [offer for offer in self.offers or () if offer.template in self.travel]

    def in_view(self) -> set[Entity]:
        if self._view[0] is not self.offers:
            self._view = self.offers, {arg for offer in self.offers or () for arg in offer.args}
        return self._view[1]

    def _acted_on(self, moment: Moment) -> Entity | None:
        """Word order cannot say. It is what was handled before, or else what had to be found, or else the first."""
        handled, found_by = self._handled, self.found_by
        thing = max(moment.act.args, key=lambda arg: (arg in handled, found_by[arg] is not None), default=None)
        if thing and not moment.revealed and (len(moment.act.args) > 1 or found_by[thing]):
            handled.add(thing)
        return thing

    def _locate(self, heading: str) -> str:
        """A place is known by its heading and its exits. The start had no heading, so its things stand in for one."""
        exits = set(self.exits())
        if exits == {offer for offer in self._opening_offers if offer.template in self.travel}:
            things = {arg for offer in self._opening_offers if offer not in exits for arg in offer.args}
            if heading == self._opening_heading or 2 * len(things & self.in_view()) > len(things):
                return START_PLACE
        return digest([heading, sorted([offer.text for offer in exits])])

    def _is_travel(self, moment: Moment) -> bool:
        """Whether a step opened new actions of its own template while taking others away."""
        act, before, after = moment.act, moment.offers, self.offers
        if before is None or after is None or act not in before:
            return False
        if act.template in self.travel:
            return bool(moment.gained) or len(after) != len(before) or not moment.shown
        known = self.ways[act.template]
        opened = sum(offer.template == act.template and offer not in known for offer in moment.gained)
        if sum(offer.template == act.template and offer in after for offer in before) > _EXITS * max(opened, 1):
            return False
        if not opened:  # directions are soon all known
            return _changes_scene(moment, before, after)
        return act not in after or any(offer not in after for offer in before)

    def _notice(self, shown: tuple[Entity, ...], gained: tuple[Atom, ...], by: Moment | None) -> tuple[Entity, ...]:
        found_by, way = self.found_by, Way(self.place, by)
        source = by.act.args if by else ()
        fresh = {entity: source for entity in shown if entity not in found_by and entity not in source}
        for offer in gained:
            ways = self.ways.setdefault(offer.template, {})
            ways.pop(offer, None)
            ways[offer] = way
            for entity in offer.args:
                if entity not in found_by and entity not in source:
                    fresh[entity] = (*[other for other in offer.args if other != entity], *fresh.get(entity, source))
        for entity in dict.fromkeys([*[entity for entity in source if entity not in found_by], *fresh]):
            found_by[entity] = None
            self.things.append(entity)
            self.by_kind.setdefault(entity.kind, []).append(entity)
        found_by.update(dict.fromkeys(fresh, by))
        self.names.update([entity.name for entity in (*source, *fresh)])
        if by:
            self.beside.update(fresh)
        return tuple(fresh)


def _changes_scene(moment: Moment, before: Mapping[Atom, Action], after: Mapping[Atom, Action]) -> bool:
    """Whether a step brought back an action of its own template, and both gave and took actions on other things."""
    template, own = moment.act.template, set(moment.act.args)

    def is_other(offer: Atom) -> bool:
        return offer.template != template and own.isdisjoint(offer.args)

    if not any(offer.template == template for offer in moment.gained):
        return False
    return any(map(is_other, moment.gained)) and any(is_other(offer) for offer in before if offer not in after)


def _scenery(opening: Opening) -> str:
    return opening.observation.replace(opening.goal, "") if opening.goal else opening.observation
