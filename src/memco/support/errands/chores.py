"""The errands that this episode's cues have called for, each bound to its thing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from memco.local.errands.claims import Cue, Errand, Foretelling, Order, Source
from memco.local.errands.notes import leads, listing, mark, namings, sign, signs_of, spelling
from memco.local.pages import Page
from memco.reading.forms import Atom
from memco.support.errands.lore import Lore, agreement
from memco.support.knowledge import Known

_RELIABLE = 0.95  # the share of episodes that must have kept an order for it to bind
_ATTEMPTS = 2  # of a step that fails
_CHORES = 200  # at once; a text that calls for more is not a note


class Chore(Struct, eq=False):
    """`name` is empty for a thing that is known only by its sign. `tried` holds the partners that it was done with."""

    records: Sequence[Known[Errand]]
    name: str
    other: str = ""
    """The partner that its text named."""
    is_done: bool = False
    is_paid: bool = False
    failures: int = 0
    tried: list[int] = []

    @property
    def errand(self) -> Errand:
        return self.records[0].claim

    @property
    def template(self) -> str:
        return self.errand.step.template

    @property
    def slot(self) -> int:
        return self.errand.slot

    @property
    def signs(self) -> list[int]:
        return signs_of(self.name) if self.name else [self.errand.cue.sign]

    def is_met_by(self, act: Atom) -> bool:
        if act.template != self.template or (act.args and spelling(act.args[self.slot]) != self.name):
            return False
        return not self.other or spelling(act.args[1 - self.slot]) == self.other

    def partner(self, act: Atom) -> int:
        return mark(act.args[1 - self.slot]) if len(act.args) == 2 else 0


class Chores:
    def __init__(self, usable: Iterable[Sequence[Known[Errand]]], page: Page) -> None:
        self._page, self._lore = page, page.view(Lore)
        self._cued: dict[Cue, list[Sequence[Known[Errand]]]] = defaultdict(list)
        for records in usable:
            self._cued[records[0].claim.cue].append(records)
        self._leads = {cue.sign for cue in self._cued if cue.source <= Source.SAID}
        self.all = [Chore(each, "") for cue in self._cued if cue.source == Source.ALWAYS for each in self._cued[cue]]
        self._done: list[Atom] = []
        self._listed: set[str] = set()

    @property
    def pending(self) -> list[Chore]:
        return [chore for chore in self.all if not chore.is_done]

    def due(self) -> list[Chore]:
        pending = [chore for chore in self.pending if chore.failures < _ATTEMPTS]
        return [chore for chore in pending if not any(self._waits(chore, other) for other in pending)]

    def in_order(self) -> list[Chore]:
        pending = self.pending
        return sorted(pending, key=lambda chore: sum(self._waits(chore, other) for other in pending))

    def note_step(self, act: Atom) -> list[Chore]:
        """Gives the chores that it has done."""
        self._done.append(act)
        met = [chore for chore in self.pending if chore.is_met_by(act)]
        for chore in met:
            chore.is_done = True
            chore.tried.append(chore.partner(act))
        return met

    def note_offers(self, gained: Iterable[Atom]) -> None:
        unnamed = {chore.errand.cue.sign for chore in self.all if not chore.name}
        for act in gained:
            for slot, thing in enumerate(act.args):
                if (name := spelling(thing)) not in self._listed and sign(name) in unnamed:
                    self._name(name)
                self._listed.add(name)
                for records in self._cued.get(listing(act, slot), ()):
                    self._call(Chore(records, name))

    def note_text(self, text: str, source: Source, again: Collection[Atom]) -> None:
        """What has been done is not called for a second time, unless it is among the actions to take `again`."""
        last: dict[str, Chore] = {}
        for name, cue in self.named_in(text, source):
            for chore in [Chore(records, name) for records in self._cued[cue]]:
                first = last.pop(chore.template, None)
                if first and len(chore.errand.step.slots) == 2 and first.slot != chore.slot:
                    first.other = name
                elif known := self._call(chore):
                    known.is_done &= not any(map(known.is_met_by, again))
                    last[chore.template] = known

    def named_in(self, text: str, source: Source) -> Iterator[tuple[str, Cue]]:
        """A name that is not listed is believed only of a cue that has foretold one before."""
        for lead, words in leads(text) if self._leads else ():
            for name, cue in namings(source, lead, words) if lead in self._leads else ():
                if cue in self._cued and (name in self._listed or self._page[Foretelling(cue)].support):
                    yield name, cue
                    break

    def _name(self, name: str) -> None:
        for chore in self.all:
            if not chore.name and chore.errand.cue.sign == sign(name):
                chore.name = name

    def _call(self, chore: Chore) -> Chore | None:
        """Gives the same chore if there is one already, with the cue that says more about its partner."""
        same = (each for each in self.all if (each.name, each.template) == (chore.name, chore.template))
        if known := next(same, None):
            known.records = max(known, chore, key=lambda each: agreement(self._lore.chosen(each.errand))).records
        if known or len(self.all) >= _CHORES:
            return known
        chore.is_done = any(map(chore.is_met_by, self._done))
        self.all.append(chore)
        return chore

    def _waits(self, chore: Chore, other: Chore) -> bool:
        """The usual order binds for one thing, and for an action that an episode takes once."""
        own, earlier = chore.template, other.template
        if own == earlier:
            return False
        if chore.name and chore.name == other.name:
            return self._holds(Order(own, earlier, True))
        return self._holds(Order(own, earlier, False)) and self._holds(Order(own, own, False))

    def _holds(self, order: Order) -> bool:
        support, against, _ = self._page[order]
        return support > 0 and support >= _RELIABLE * (support + against)
