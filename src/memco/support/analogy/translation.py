"""Two goals side by side. Where they differ, one's words stand for the other's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from memco.reading.phrases.codes import LINK, Codes, holds


class Difference(NamedTuple):
    """Positions in the old goal, and those in the new one that stand for them. Either may be empty."""

    old: range
    new: range

    def touches(self, span: range) -> bool:
        """Words that are added to a stretch, at either end, belong to it."""
        if not self.old:
            return span.start <= self.old.start <= span.stop
        return max(self.old.start, span.start) < min(self.old.stop, span.stop)


class Rendering(NamedTuple):
    """A name in the new goal's terms, with the positions of its words in the old goal and in the new."""

    name: Codes
    old: frozenset[int]
    new: frozenset[int]


class Translation:
    def __init__(self, old: Codes, new: Codes, anchors: Sequence[Codes]) -> None:
        self._old, self._new, self._anchors = old, new, anchors
        self._same: dict[int, int] = {}
        self.differences: list[Difference] = []
        for each in Levenshtein.opcodes(old, new):
            start, end, first, last = each.src_start, each.src_end, each.dest_start, each.dest_end
            if each.tag == "equal":
                self._same.update(zip(range(start, end), range(first, last), strict=True))
                continue
            if self.differences and self.differences[-1].old.stop == start:
                start, first = (span.start for span in self.differences.pop())
            self.differences.append(Difference(range(start, end), range(first, last)))
        self._positions: dict[int, list[int]] = defaultdict(list)
        for at, word in enumerate(old):
            self._positions[word].append(at)
        self._rendered: dict[Codes, Rendering] = {}

    def render(self, name: Codes) -> Rendering:
        """Each stretch of a name that the old goal has becomes what the new one most often has in its place."""
        if name not in self._rendered:
            words: Codes = ()
            old, new, at = frozenset[int](), frozenset[int](), 0
            while at < len(name):
                spans = self._spans(name, at)
                images = [self._image(span) for span in spans]
                spelt = [image.name for image in images]
                best = max(spelt, key=spelt.count, default=name[at : at + 1])
                words, at = words + best, at + (len(spans[0]) if spans else 1)
                old, new = old.union(*spans), new.union(*[image.new for image in images if image.name == best])
            self._rendered[name] = Rendering(words or name, old, new)
        return self._rendered[name]

    def mentions(self, name: Codes) -> Iterator[Rendering]:
        """What stands in the new goal wherever the old one has this whole name."""
        return (self._image(span) for span in (self._spans(name, 0) if name else ()) if len(span) == len(name))

    def _spans(self, name: Codes, at: int) -> list[range]:
        """The longest stretches of the old goal with which a name goes on. The red of a red box is no red wire's."""
        spans = []
        for start in self._positions.get(name[at], ()):
            pairs = zip(self._old[start:], name[at:], strict=False)
            length = next((count for count, (a, b) in enumerate(pairs) if a != b), len(name) - at)
            spans.append(range(start, min(start + length, len(self._old))))
        longest = max(map(len, spans), default=0)
        is_modifier = at + longest < len(name) and name[at + longest] != LINK
        return [span for span in spans if len(span) == longest and not (is_modifier and self._modifies_another(span))]

    def _modifies_another(self, span: range) -> bool:
        return any(holds(anchor, self._old[span.start : span.stop + 1]) for anchor in self._anchors)

    def _image(self, span: range) -> Rendering:
        same = [self._same[at] for at in span if at in self._same]
        positions = sorted([*same, *[at for each in self.differences if each.touches(span) for at in each.new]])
        return Rendering(tuple([self._new[at] for at in positions]), frozenset(span), frozenset(positions))
