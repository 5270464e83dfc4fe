"""Splits the commands of one episode into templates and names.

A name is a stretch of a command that an observation had already mentioned when the command first came up. Names that
no observation mentions are told by how listed commands differ from one another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from memco.episodes import StoredEpisode
from memco.reading.scripts import is_alpha
from memco.reading.text.lexicon import discover, parse
from memco.reading.text.mentions import Use, mentions, observations, uses
from memco.reading.text.templates import COMMAND_READINGS, Match, Templates
from memco.reading.text.words import (
    NAME_WORDS,
    STOPS,
    Command,
    Span,
    Words,
    fold,
    goal_words,
    has_digit,
    is_address,
    is_word,
)

_ESTABLISHED = 3  # the strength of a known name, and of words that stand where known names stand
_COMMAND_WORDS = 24  # anything longer is a thought or a message
_TEMPLATE_WORDS = 5  # and so is a typed command with more words than this around its names
_PARTICLE = 4  # letters in the "up" of "pick up"; a longer word after the verb may be a value
_JOINING_WORDS = 2  # "go to", "out of": a longer stretch of a typed command may hold a value


class Segmentation:
    """`names` maps each name to whether it has a kind; a value, such as a typed password, has none."""

    def __init__(self, episode: StoredEpisode) -> None:
        actions, texts = uses(episode), observations(episode)
        self.lexicon, wording = discover({action: use.time for action, use in actions.items()}, texts)
        parsed = ((parse(action, self.lexicon, wording), use) for action, use in actions.items())
        self._uses = {each: use for each, use in parsed if each.words}
        self._mentions = mentions(texts, {word for each in self._uses for word in each.words}, self.lexicon)
        siblings: dict[str, list[set[str]]] = defaultdict(list)
        for each, use in self._uses.items():
            if use.listed:
                siblings[each.words[0]].append(set(each.words))
        self._common = {verb: set.intersection(*group) for verb, group in siblings.items()}
        asked = set(filter(has_digit, fold(goal_words(episode.goal))))
        self._counting = {verb for verb, group in siblings.items() if any(asked & words for words in group)}
        self._capitalises = any(len(each.words) > 1 and each.text[0].isupper() for each in self._uses)
        self._run(set())
        # Commands are read in order, so later ones may show that earlier ones were misread.
        joints, broader = self._joints(), self._broader_templates()
        if joints or broader:
            self._mentions = {name: each for name, each in self._mentions.items() if name[0] not in joints}
            self._run(set() if joints else broader)

    def _matches(self, words: Words) -> list[Match]:
        return self._known.match(words, COMMAND_READINGS)

    def _broader_templates(self) -> set[str]:
        """Templates with a slot where another has kept a name as wording."""
        matches = [(slots, match) for words, slots in self._examples for match in self._matches(words)]
        return {match.template for slots, match in matches if len(match.spans) > slots}

    def _joints(self) -> set[str]:
        """Words of a template that were taken for the start of a name, like the "to" of "open door to hall"."""
        suspects = {name[0] for name in self.names if self.names.get(name[1:]) and not has_digit(name[1])}
        verbs = {(word, each.words[0]) for each in self._uses for word in suspects.intersection(each.words)}
        return suspects - {word for word, verb in verbs if word not in self._common.get(verb, (word,))}

    def _run(self, templates: set[str]) -> None:
        self.templates: set[str] = set()
        self.names: dict[Words, bool] = {}
        self.openers: set[str] = set()
        self.closers: set[str] = set()
        self._known = Templates()
        for template in templates:
            self._known.add(template)
        self._examples: list[tuple[Words, int]] = []  # for each template, a command and its number of slots
        self._endings: set[str] = set()  # the last words of names that have several
        doubtful: list[tuple[Command, list[Span]]] = []
        for each in sorted(self._uses, key=self._difficulty):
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

    def _difficulty(self, each: Command) -> tuple[bool, int, bool, int]:
        """With no spaces, wording is one word however long it is, and so a command with no name only looks short."""
        use = self._uses[each]
        return not use.listed, use.time, self.lexicon.lacks(each.words), len(each.words)

    def _segment(self, each: Command) -> tuple[list[Span], bool]:
        if len(each.words) > _COMMAND_WORDS:
            return [], False
        use = self._uses[each]
        if sum(map(is_word, each.words)) == 1 and each.tail():
            return [], self._capitalises and is_alpha(each.words[0])
        matches = sorted(self._matches(each.words), key=lambda match: (-len(match.spans), match))
        matches = [match for match in matches if len(match.spans) == len(matches[0].spans) or not use.listed]
        for match in matches:
            if all(self._may_fill(each.words[start:end], use) for start, end in match.spans):
                return list(match.spans), True
        spans = self._mentioned_spans(each, use)
        if matches and len(matches[0].spans) >= len(spans) + bool(spans and _is_plain(each, spans)):
            return list(matches[0].spans), True
        if use.listed:
            return self._with_varying_spans(each, spans), True
        spans = _with_values(each, spans) if spans else []
        return spans, bool(spans) and _is_plain(each, spans) and _is_terse(each, spans)

    def _accept(self, each: Command, spans: list[Span]) -> None:
        if (template := each.template(spans)) not in self.templates:
            self.templates.add(template)
            self._known.add(template)
            self._examples.append((each.words, len(spans)))
        use = self._uses[each]
        for start, end in spans:
            if self.names.get(name := each.words[start:end]):
                continue
            mentioned = self._is_mentioned(name, use.time) and not self._is_fragment(name)
            proper = start > 0 and each.is_proper((start, end)) and not any(map(has_digit, name))
            self.names[name] = (mentioned or use.listed) and not proper and not is_address(name)
            if self.names[name] and mentioned:
                self._endings.update(name[1:][-1:])
                if (mention := self._mentions[name]).ends_phrase or not mention.leads_phrase:
                    self.openers.add(mention.before)
                    self.closers.add(mention.after)

    def _is_mentioned(self, name: Words, time: int) -> bool:
        mention = self._mentions.get(name)
        return mention is not None and mention.time <= time

    def _may_fill(self, name: Words, use: Use) -> bool:
        """Whether words can take a known template's slot. The "at" of "look at mug" does not belong in "look {0}"."""
        if not self._is_mentioned(name, use.time):
            return False
        return not self.names.get(name[1:]) or self._strength(name, use) == _ESTABLISHED

    def _strength(self, name: Words, use: Use) -> int:
        """How much the observations make these words look like a name, from 0 for not at all."""
        if (mention := self._mentions.get(name)) is None or (mention.time > use.time and not use.listed):
            return 0
        last = self._mentions.get(name[-1:], mention)
        ends, after = mention.ends_phrase or last.ends_phrase, mention.after
        if self.names.get(name):
            return _ESTABLISHED
        if (last.leads_phrase and not ends) or self._is_fragment(name):
            return 0
        if mention.before in self.openers and (after in self.closers or not is_word(after)):
            return _ESTABLISHED
        return 0 if mention.time > use.time else 1 + ends

    def _is_fragment(self, name: Words) -> bool:
        """Whether these words were first mentioned as part of a known name, as a number is."""
        mention = self._mentions[name]
        return self.names.get((mention.before, *name), False) or self.names.get((*name, mention.after), False)

    def _mentioned_spans(self, each: Command, use: Use) -> list[Span]:
        """The strongest mentioned stretches that leave a word of the template between them."""
        size = len(each.words)
        ranked = [
            (strength, end == size, end - start, start, end)
            for start in range(size)
            for end in range(start + 1, min(start + NAME_WORDS, size) + 1)
            if end - start < size and (strength := self._strength(each.words[start:end], use))
        ]
        # A command's first word is its verb, unless no other word could be a name and this one stood in a list.
        if any(end > 1 for *_, end in ranked) or (ranked and is_word(self._mentions[each.words[:1]].after)):
            ranked = [span for span in ranked if span[0] == _ESTABLISHED or span[-1] > 1]
        chosen: dict[Span, bool] = {}
        for strength, _, _, start, end in sorted(ranked, reverse=True):
            established = strength == _ESTABLISHED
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
        common, slots = self._common[each.words[0]], set()
        # Numbers that the goal asks for are arguments in their own right. Any other belongs to the word before it.
        counts = each.words[0] in self._counting
        for index, word in enumerate(each.words[1:], 1):
            if is_word(word) and (word not in common or not _is_plain_word(each, index)):
                slots.add(index)
            numbered = (has_digit(word) and not counts) or (word in self._endings and not has_digit(word))
            if numbered and index > 1 and is_word(each.words[index - 1]):
                slots.update((index - 1, index))
        # A command with nothing to compare it with most likely ends in what it acts on.
        return _joined(spans, slots) or [(end - 1, end) for _, end in each.tail()]


def _with_values(each: Command, spans: list[Span]) -> list[Span]:
    """What is typed and does not look like wording is a value. So is what trails the last name and one more word."""
    spans = _joined(
        spans, {index for gap in _gaps(each, spans) for index in gap if index and not _is_plain_word(each, index)}
    )
    trailing = [index for index in range(spans[-1][1], len(each.words)) if is_word(each.words[index])]
    return [*spans, (trailing[1], trailing[-1] + 1)] if 1 < len(trailing) <= NAME_WORDS else spans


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
    ordinary = is_alpha(word.replace("/", "").replace("-", "").replace("_", "")) or not is_word(word)
    return ordinary and not (index and each.is_proper((index, index + 1)))


def _is_plain(each: Command, spans: list[Span]) -> bool:
    """Whether nothing that looks like a name or a value is left in the template."""
    return all(_is_plain_word(each, index) for gap in _gaps(each, spans) for index in gap)


def _is_sentence(each: Command, spans: list[Span]) -> bool:
    wording = [each.words[index] for gap in _gaps(each, spans) for index in gap]
    return sum(map(is_word, wording)) > _TEMPLATE_WORDS or not STOPS.isdisjoint(wording)


def _is_terse(each: Command, spans: list[Span]) -> bool:
    """Whether one use of a typed command is enough to tell its wording from a value."""
    lead, *joints, end = [
        [word for word in each.words[gap.start : gap.stop] if is_word(word)] for gap in _gaps(each, spans)
    ]
    short = all(len(words) <= _JOINING_WORDS for words in (lead, *joints)) and all(
        len(word) <= _PARTICLE for word in lead[1:]
    )
    return short and not end and not _is_sentence(each, spans)
