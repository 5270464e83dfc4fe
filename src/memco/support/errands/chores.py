"""The errands that this episode's cues have called for, each bound to its thing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import inf

from msgspec import Struct

from memco.local.claims import Claim
from memco.local.errands.claims import Cue, Errand, Foretelling, Order, Result, Source, Turn, Upshot
from memco.local.errands.notes import Site, listing, mark, sign, signs_of, spelling
from memco.local.pages import Page
from memco.reading.forms import Atom
from memco.support.errands.lore import Lore, agreement
from memco.support.knowledge import Known

_RELIABLE = 0.95  # the share of episodes that must have kept an order for it to bind
_ATTEMPTS = 2  # of a step that fails
_CHORES = 500  # in an episode, as each step weighs them all


class Chore(Struct, eq=False):
    """`name` is empty for a thing that is known only by its sign. `tried` holds the partners that it was done with."""

    records: Sequence[Known[Errand]]
    name: str
    other: str = ""
    """The partner that its text named."""
    turn: int = 0
    """Its thing's place in what was read, from 1."""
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
        self._leads = {source: {cue.sign for cue in self._cued if cue.source == source} for source in Source}
        self.all = [Chore(each, "") for cue in self._cued if cue.source == Source.ALWAYS for each in self._cued[cue]]
        self._listings = [each for cue in self._cued if cue.source == Source.LISTED for each in self._cued[cue]]
        self._named: dict[tuple[str, str], Chore] = {}
        self._done: dict[str, set[Atom]] = defaultdict(set)
        self._turns: dict[str, int] = {}
        self._orders: dict[tuple[str, str, bool, bool], bool] = {}
        self._listed: set[str] = set()

    @property
    def pending(self) -> list[Chore]:
        return [chore for chore in self.all if not chore.is_done]

    def due(self) -> list[Chore]:
        """Orders learned pair by pair may go round in a circle, which must not hold everything up."""
        pending = [chore for chore in self.pending if chore.failures < _ATTEMPTS]
        return [chore for chore, waits in self._waits(pending).items() if not waits] or pending[:1]

    def in_order(self) -> list[Chore]:
        waits = self._waits(self.pending)
        return sorted(waits, key=waits.__getitem__)

    def usually(self, template: str, result: Result) -> bool:
        return self._holds(Upshot(template, result))

    def sequels(self, chore: Chore) -> list[Chore]:
        """Those that will be listed for its thing once it is done, though perhaps not here."""
        if not chore.name or chore.errand.cue.source != Source.LISTED:
            return []
        wins, later = self._lore.actions[chore.template], [Chore(each, chore.name) for each in self._listings]
        later = [each for each in later if each.template != chore.template]
        return [each for each in later if self._page[Order(each.template, chore.template, True)].support > wins / 2]

    def note_step(self, act: Atom) -> list[Chore]:
        """Gives the chores that it has done."""
        for thing in act.args:
            self._done[spelling(thing)].add(act)
        met = [chore for chore in self.pending if chore.is_met_by(act)]
        for chore in met:
            chore.is_done = True
            chore.tried.append(chore.partner(act))
            for sequel in self.sequels(chore):
                self._call(sequel)
        return met

    def note_offers(self, gained: Iterable[Atom]) -> None:
        unnamed = {chore.errand.cue.sign for chore in self.all if not chore.name}
        for act in gained:
            for slot, thing in enumerate(act.args):
                if (name := spelling(thing)) not in self._listed and sign(name) in unnamed:
                    self._name(name)
                self._listed.add(name)
                for records in self._cued.get(listing(act.template, slot), ()):
                    self._call(Chore(records, name))

    def note_text(
        self, text: Sequence[Site], source: Source | None, again: Collection[Atom], after: Atom | None = None
    ) -> None:
        """What has been done is called for a second time only if wins have repeated it, and it is listed `again`.

        The reply to a step does not call for that step.
        """
        last: dict[str, Chore] = {}
        for name, cues in self.named_in(text, source):
            turn = self._turns.setdefault(name, len(self._turns) + 1) if source == Source.READ else 0
            called = [Chore(records, name, turn=turn) for cue in cues for records in self._cued[cue]]
            for chore in {each.errand.step: each for each in sorted(called, key=self._telling)}.values():
                first = last.pop(chore.template, None)
                if first and len(chore.errand.step.slots) == 2 and first.slot != chore.slot:
                    first.other = name
                elif known := self._call(chore):
                    if self._page[Upshot(known.template, Result.REPEAT)].support and not (
                        after and known.is_met_by(after)
                    ):
                        known.is_done &= not any(map(known.is_met_by, again))
                    last[chore.template] = known

    def named_in(self, text: Sequence[Site], source: Source | None) -> Iterator[tuple[str, list[Cue]]]:
        """A listed name comes before a longer one, which is believed only of a cue that has foretold one before.

        An opening or news has no source: it may be worded as a note is.
        """

        def cues(site: Site, name: str) -> list[Cue]:
            found = (
                site.cues(Source.SAID, name) + site.cues(Source.READ, name)[:1]
                if source is None
                else site.cues(source, name)
            )
            return [cue for cue in found if cue in self._cued]

        leads = self._leads[Source.SAID] | self._leads[Source.READ] if source is None else self._leads[source]
        for site in [each for each in text if not leads.isdisjoint(each.leads)] if leads else ():
            named = {name: cues(site, name) for name in site.names()}
            listed = [name for name, cues in named.items() if cues and name in self._listed]
            foretold = [
                name for name, cues in named.items() if any(self._page[Foretelling(cue)].support for cue in cues)
            ]
            for name in (listed or foretold)[:1]:
                yield name, named[name]

    def _telling(self, chore: Chore) -> float:
        return agreement(self._lore.chosen(chore.errand))

    def _name(self, name: str) -> None:
        for chore in self.all:
            if not chore.name and chore.errand.cue.sign == sign(name):
                chore.name = name
                self._named.setdefault((name, chore.template), chore)

    def _call(self, chore: Chore) -> Chore | None:
        """Gives the same chore if there is one already, with the cue that says more about its partner."""
        if known := self._named.get((chore.name, chore.template)):
            known.records = max(known, chore, key=self._telling).records
        if known or len(self._named) >= _CHORES:
            return known
        chore.is_done = any(map(chore.is_met_by, self._done.get(chore.name, ())))
        self._named[chore.name, chore.template] = chore
        self.all.append(chore)
        return chore

    def _waits(self, chores: Sequence[Chore]) -> dict[Chore, int]:
        """For how many other actions each has to wait."""
        named = {(chore.template, chore.name) for chore in chores if chore.name}
        first: dict[str, float] = {}
        for chore in chores:
            first[chore.template] = min(first.get(chore.template, inf), chore.turn or inf)

        def waits(chore: Chore, earlier: str) -> bool:
            key = chore.template, earlier, (earlier, chore.name) in named, chore.turn > first[earlier]
            if key not in self._orders:
                self._orders[key] = self._binds(*key)
            return self._orders[key]

        return {chore: sum([waits(chore, earlier) for earlier in first]) for chore in chores}

    def _binds(self, own: str, earlier: str, on_one_thing: bool, is_named_later: bool) -> bool:
        """The usual order binds for one thing, for things in the order of a note, and for an action taken once."""
        if self.usually(earlier, Result.END):
            return False
        if self.usually(own, Result.END) or (is_named_later and self._holds(Turn(own, earlier))):
            return True
        if own == earlier:
            return False
        is_last = self._holds(Order(own, earlier, False)) and self._holds(Order(own, own, False))
        return is_last or (on_one_thing and self._holds(Order(own, earlier, True)))

    def _holds(self, claim: Claim) -> bool:
        support, against, _ = self._page[claim]
        return support > 0 and support >= _RELIABLE * (support + against)
