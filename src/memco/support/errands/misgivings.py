"""Whether a note says something about a thing that too few wins have had for memory to know what it calls for."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from memco.local.errands.claims import EVERY, Occasion, Source
from memco.local.errands.cues import first_words, namings
from memco.local.errands.notes import Site, told
from memco.local.pages import Page
from memco.local.trail import Moment
from memco.support.errands.usable import RARE, Records

_NOTES = 20  # that are kept, to be read again as more things turn up


class Misgivings:
    """A note is what an errand's step tells. Its words are known for a name only once that thing has been listed."""

    def __init__(self, errands: Iterable[Records], page: Page) -> None:
        self._page, self._enough = page, max(2, RARE * page[Occasion(EVERY)].support)
        self._asking = {records[0].claim.step.template for records in errands}
        self._notes: dict[str, tuple[Sequence[Site], set[str]]] = {}
        self._known = 0
        self.are_raised = False

    def follow(self, moment: Moment, source: Source, names: Collection[str]) -> None:
        """`names` are of all the things that have been listed so far, the latest last."""
        new, self._known = first_words(islice(names, self._known, None)), len(names)
        unread = [note for note, words in self._notes.values() if not new.isdisjoint(words)]
        if source == Source.READ and moment.act.template in self._asking and (note := told(moment)):
            unread.append(note)
            if len(self._notes) < _NOTES:
                self._notes[moment.observation] = note, {site.words[site.at] for site in note}
        if unread and not self.are_raised:
            starts = first_words(names)
            cues = (cue for note in unread for _, cues in namings(note, Source.READ, names, starts) for cue in cues)
            self.are_raised = any(self._page[Occasion(cue)].support < self._enough for cue in cues)
