"""Splits the commands of one episode into templates and names.

A name is a stretch of a command that an observation had already mentioned when the command first came up. Names that
no observation mentions are told by how listed commands differ from one another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memco.episodes import Step, StoredEpisode
from memco.reading.text.templates import Templates
from memco.reading.text.words import (
    EDGE,
    NAME_WORDS,
    STOPS,
    Command,
    Span,
    Words,
    command,
    fold,
    has_digit,
    is_address,
    is_word,
    tokens,
)

_COMMAND_WORDS = 24  # anything longer is a thought or a message
_TEMPLATE_WORDS = 5  # and so is a typed command with more words than this around its names
_JOINING_WORDS = 2  # "go to", "out of": a longer stretch of a typed command may hold a value


class Mention(NamedTuple):
    """When a stretch of words was first mentioned, and between which neighbours."""

    time: int
    before: str
    after: str


class Use(NamedTuple):
    """When a command first came up, and whether the environment ever listed it."""

    time: int
    listed: bool


class Segmentation:
    """`names` maps each name to whether it has a kind; a value, such as a typed password, has none."""

    def __init__(self, episode: StoredEpisode) -> None:
        self.templates: set[str] = set()
        self.names: dict[Words, bool] = {}
        self.openers: set[str] = set()
        self.closers: set[str] = set()
        self._uses = _uses(episode)
        self._mentions = _mentions(episode, {word for each in self._uses for word in each.words})
        self._siblings: dict[str, list[Command]] = defaultdict(list)
        for each, use in self._uses.items():
            if use.listed:
                self._siblings[each.words[0]].append(each)
        self._common = {
            verb: set.intersection(*[set(each.words) for each in group]) for verb, group in self._siblings.items()
        }
        self._known = Templates()
        self._endings: set[str] = set()  # the last words of names that have several
        self._run()

    def _run(self) -> None:
        doubtful: list[tuple[Command, list[Span]]] = []
        for each in sorted(self._uses, key=lambda c: (not self._uses[c].listed, self._uses[c].time, len(c.words))):
            spans, certain = self._segment(each)
            if certain:
                self._accept(each, spans)
            else:
                doubtful.append((each, spans))
        # Wording that recurs around different names is syntax, unless it runs like a sentence.
        recurs = Counter(each.template(spans) for each, spans in doubtful if spans and not _is_sentence(each, spans))
        for each, spans in doubtful:
            if recurs[each.template(spans)] > 1:
                self._accept(each, spans)
            else:
                for start, end in each.tail():
                    self.names.setdefault(each.words[start:end], False)

    def _segment(self, each: Command) -> tuple[list[Span], bool]:
        if len(each.words) > _COMMAND_WORDS:
            return [], False
        use = self._uses[each]
        matches = sorted(self._known.match(each.words), key=lambda match: (-len(match.spans), match))
        for match in matches:
            if all(self._is_mentioned(each.words[start:end], use.time) for start, end in match.spans):
                return list(match.spans), True
        spans = self._mentioned_spans(each, use)
        if matches and len(matches[0].spans) >= len(spans) and not (spans and _is_plain(each, spans)):
            return list(matches[0].spans), True
        if use.listed:
            return self._with_varying_spans(each, spans), True
        # What is typed and does not look like wording is a value.
        odd = {index for gap in _gaps(each, spans) for index in gap if index and not _is_plain_word(each, index)}
        spans = _joined(spans, odd) if spans else []
        return spans, bool(spans) and _is_plain(each, spans) and _is_terse(each, spans)

    def _accept(self, each: Command, spans: list[Span]) -> None:
        if (template := each.template(spans)) not in self.templates:
            self.templates.add(template)
            self._known.add(template)
        use = self._uses[each]
        for start, end in spans:
            if self.names.get(name := each.words[start:end]):
                continue
            mentioned = self._is_mentioned(name, use.time)
            proper = start > 0 and each.is_proper((start, end)) and not any(map(has_digit, name))
            self.names[name] = (mentioned or use.listed) and not proper and not is_address(name)
            if self.names[name] and mentioned:
                self._endings.update(name[1:][-1:])
                self.openers.add(self._mentions[name].before)
                self.closers.add(self._mentions[name].after)

    def _is_mentioned(self, name: Words, time: int) -> bool:
        mention = self._mentions.get(name)
        return mention is not None and mention.time <= time

    def _is_established(self, name: Words) -> bool:
        """Whether this is a known name, or stands between the words that known names stand between."""
        _, before, after = self._mentions[name]
        return self.names.get(name, False) or (before in self.openers and (after in self.closers or not is_word(after)))

    def _is_fragment(self, name: Words) -> bool:
        """Whether these words were first mentioned as part of a known name, as a number is."""
        _, before, after = self._mentions[name]
        return self.names.get((before, *name), False) or self.names.get((*name, after), False)

    def _mentioned_spans(self, each: Command, use: Use) -> list[Span]:
        """The strongest mentioned stretches that leave a word of the template between them."""
        size, ranked = len(each.words), []
        for start in range(size):
            for end in range(start + 1, min(start + NAME_WORDS, size) + 1):
                if end - start == size or (name := each.words[start:end]) not in self._mentions:
                    continue
                timely = self._is_mentioned(name, use.time)
                if (timely or use.listed) and self._is_established(name):
                    ranked.append((True, end == size, end - start, start, end))
                elif timely and not self._is_fragment(name):
                    ranked.append((False, end == size, end - start, start, end))
        # A command's first word is its verb, unless no other word could be a name and this one stood in a list.
        if any(end > 1 for *_, end in ranked) or (ranked and is_word(self._mentions[each.words[:1]].after)):
            ranked = [span for span in ranked if span[0] or span[-1] > 1]
        chosen: dict[Span, bool] = {}
        for established, _, _, start, end in sorted(ranked, reverse=True):
            clear = all(
                end < first or start > last or (established and both and (end == first or start == last))
                for (first, last), both in chosen.items()
            )
            if clear and sum(last - first for first, last in chosen) + end - start < size:
                chosen[start, end] = established
        return sorted(chosen)

    def _with_varying_spans(self, each: Command, spans: list[Span]) -> list[Span]:
        """Add the names that were never mentioned: words that vary among commands with the same first word."""
        if spans and _is_plain(each, spans):
            return spans
        verb = each.words[0]
        slots: set[int] = set()
        for index, word in enumerate(each.words[1:], 1):
            if is_word(word) and (word not in self._common[verb] or not _is_plain_word(each, index)):
                slots.add(index)
            if (has_digit(word) or word in self._endings) and index > 1 and is_word(each.words[index - 1]):
                slots.update((index - 1, index))
        # A command with nothing to compare it with most likely ends in what it acts on.
        return _joined(spans, slots) or [(end - 1, end) for _, end in each.tail()]


def _joined(spans: list[Span], words: set[int]) -> list[Span]:
    """The spans with these words added. Whatever touches becomes one."""
    if not words:
        return spans
    slots = words.union(*[range(start, end) for start, end in spans])
    starts = sorted(index for index in slots if index - 1 not in slots)
    return list(zip(starts, sorted(index + 1 for index in slots if index + 1 not in slots), strict=True))


def _gaps(each: Command, spans: list[Span]) -> Iterator[range]:
    edges = [0, *[edge for span in spans for edge in span], len(each.words)]
    return map(range, edges[::2], edges[1::2])


def _is_plain_word(each: Command, index: int) -> bool:
    word = each.words[index]
    ordinary = word.replace("/", "").replace("-", "").replace("_", "").isalpha() or not is_word(word)
    return ordinary and not (index and each.is_proper((index, index + 1)))


def _is_plain(each: Command, spans: list[Span]) -> bool:
    """Whether nothing that looks like a name or a value is left in the template."""
    return all(_is_plain_word(each, index) for gap in _gaps(each, spans) for index in gap)


def _is_sentence(each: Command, spans: list[Span]) -> bool:
    wording = [each.words[index] for gap in _gaps(each, spans) for index in gap]
    return sum(map(is_word, wording)) > _TEMPLATE_WORDS or not STOPS.isdisjoint(wording)


def _is_terse(each: Command, spans: list[Span]) -> bool:
    *joints, end = [sum(is_word(each.words[index]) for index in gap) for gap in _gaps(each, spans)]
    return max(joints) <= _JOINING_WORDS and not end and not _is_sentence(each, spans)


def _uses(episode: StoredEpisode) -> dict[Command, Use]:
    """Time t is the moment after the t-th observation, counting the opening one as 0."""
    times = dict.fromkeys(episode.opening.actions or (), 0)
    listed = set(times)
    for time, event in enumerate(episode.events):
        if isinstance(event, Step):
            if isinstance(event.action, str):
                times.setdefault(event.action, time)
            for action in event.actions or ():
                if action not in listed:
                    listed.add(action)
                    times.setdefault(action, time + 1)
    return {command(action): Use(time, action in listed) for action, time in times.items() if action.strip()}


def _mentions(episode: StoredEpisode, vocabulary: set[str]) -> dict[Words, Mention]:
    """Every stretch of the commands' words that an observation holds."""
    vocabulary = set(filter(is_word, vocabulary))
    found: dict[Words, Mention] = {}
    # An opening often repeats the goal, whose wording may run like a command's.
    opening = episode.opening.observation.replace(episode.goal, EDGE) if episode.goal else episode.opening.observation
    for time, text in enumerate([opening, *[event.observation for event in episode.events]]):
        words = (EDGE, *fold(tokens(text)), EDGE)
        run = 0
        for end, word in enumerate(words, 1):
            run = min(run + 1, NAME_WORDS) if word in vocabulary else 0
            for start in range(end - run, end):
                if (name := words[start:end]) not in found:
                    found[name] = Mention(time, words[start - 1], words[end])
    return found
