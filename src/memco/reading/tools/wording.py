"""Free text as words and as spans that may be values, told apart by orthography alone."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from memco.reading import scripts
from memco.reading.scripts import ACCENTS, EMOJI, INVISIBLE, KATAKANA, UNSPACED, caseless, is_alpha, runs_on

QUOTED, NAME, INNER_NAME, WORD, WORDS = "quoted", "name", "inner name", "word", "words"
"""The forms of a span, beside those of codes. An inner name does not count the capital that begins a sentence."""
EDGE = ""
"""Stands for the word before a sentence, or after it."""

_CLASSES = 4096  # text is kept as one of this many classes: none can be read back, and counts stay bounded
_STEM = 5  # letters of a word that count, so that its endings do not
_CUE_BYTES = 3  # shorter words, in a script of small letters, say little, and would double what an episode stores
_CUES = 48  # words of one message that may cue a call
_HEAD, _TAIL = 1500, 500  # characters read of a long text: a request stands before or after what is pasted in
_OPEN, _CLOSE, _APOSTROPHE = "`\u201c\u2018\u00ab\u300c\u300e", "`\u201d\u2019\u00bb\u300d\u300f", "'\u2019"
_WRAP = "\"')>]*,;:" + _CLOSE + scripts.PAUSES  # what may follow a word without ending its sentence
_AFTER = re.escape(_WRAP + ".!?" + scripts.FULL_STOPS)
_WIDE = scripts.FULL_STOPS + scripts.PAUSES + scripts.BRACKETS
_PIECE = re.compile(rf"""((?:["'(<\[{_OPEN}]|\*\*)*+)(\S*?[^\s{_AFTER}])([{_APOSTROPHE}]s)?([{_AFTER}]*+)""")
_BLANK = re.compile(f"[{INVISIBLE}{EMOJI}]|(?<=[{EMOJI}\ufe0f])\u200d")
# With no spaces, each letter with its marks counts as a word. So does whatever stands between such letters.
_LETTERS = re.compile(rf"(?:[{KATAKANA}]++|[{UNSPACED}][{ACCENTS}]*+|[^\s{UNSPACED}{KATAKANA}{_WIDE}]++)[{_WIDE}]*+")
_GLUE = rf"[^\W{UNSPACED}{KATAKANA}]"  # a mark beside this is an apostrophe
_QUOTATION = re.compile(
    rf"""(?<!{_GLUE})(?:'(.{{1,200}}?)'|"([^"\n]{{1,200}})"|[{_OPEN}](.{{1,200}}?)[{_CLOSE}])(?!{_GLUE})"""
)
_PLAIN = re.compile(rf"(?:[^\W\d_]|[{ACCENTS}])++(?:[{_APOSTROPHE}-](?:[^\W\d_]|[{ACCENTS}])++)*+")
_RUN = re.compile(rf"(?:[^\W_]|[{ACCENTS}])++")
_CHUNK = re.compile(r"\S++")
_COMPOUND = 12  # letters of the longest word that is looked for in a text with no spaces
_NUMBER = re.compile(r"[$€£¥+-]?\d[\d,]*(?:\.\d+)?%?")
_EXTENSION = re.compile(r"\.[^\W\d]\w{0,4}$")
_ACRONYM = 3  # so few capitals are an abbreviation, which is not to be taken for an id
_SENTENCE = 3  # words
_MARKS = 5  # characters of a code's pattern that tell its form


class Token(NamedTuple):
    """`key` is its class as a neighbour. `pause`: punctuation follows. `stop`: that ends the sentence."""

    text: str
    key: str
    form: str
    start: int
    end: int
    pause: bool
    stop: bool


def short_hash(text: str) -> str:
    return format(crc32(text.encode()) % _CLASSES, "x")


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    word = caseless(word)
    return short_hash(word[:_STEM] if len(word) > _STEM else word.removesuffix("s") or word)


@lru_cache(maxsize=4096)
def name_words(name: str) -> frozenset[str]:
    """The words of `get_users` or `getUser`, less a plural's ending."""
    words = _RUN.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return frozenset([word.casefold().removesuffix("s") or word for word in words])


@lru_cache(maxsize=1 << 14)
def form_of(word: str) -> str:
    """`Ann` is a name, `7.5` is `9`, `a@b.org` is `@`, `x.txt` is `.a`, and `ann_lee_42` is `a_a_9`."""
    if _PLAIN.fullmatch(word) and not (word.isupper() and len(word) > 1):
        return NAME if word[0].isupper() else WORD
    if is_alpha(word) and len(word) <= _ACRONYM:
        return "A" * len(word)
    if _NUMBER.fullmatch(word):
        return "9"
    if mark := next((mark for mark in "@/" if mark in word and not word[0].isdigit()), None):
        return mark
    if _EXTENSION.search(word):
        return ".a"
    pattern = _RUN.sub(lambda run: "9" if run[0].isdigit() else "A" if run[0].isupper() else "a", word)
    return pattern[:_MARKS] if pattern.isascii() else "a"


class Wording:
    """What a user said, or a result in prose."""

    def __init__(self, text: str) -> None:
        self.text = text if len(text) <= _HEAD + _TAIL else _ends(text)

    @cached_property
    def tokens(self) -> list[Token]:
        tokens, text = [], _BLANK.sub(" ", self.text)
        chunks = (_LETTERS if runs_on(text) else _CHUNK).finditer(text)
        pieces = list(filter(None, [_PIECE.fullmatch(text, *chunk.span()) for chunk in chunks]))
        is_shouted = _is_shouted([piece[2] for piece in pieces])
        for piece in pieces:
            word, marks, (start, end) = piece[2], piece[4], piece.span(2)
            is_initial = marks == "." and len(word) == 1 and word.isupper()
            stop = (not is_initial and marks.strip(_WRAP) != "") or text.startswith("\n", piece.end())
            form = WORD if is_shouted and word.isupper() and _PLAIN.fullmatch(word) else form_of(word)
            key = stem(word) if form in (WORD, NAME) else form
            tokens.append(Token(word, key, form, start, end, stop or (piece.end() > end and not is_initial), stop))
        return tokens

    @cached_property
    def cues(self) -> dict[str, str]:
        """The class of each word that is no name, code or quotation, and the word."""
        cues: dict[str, str] = {}
        quoted, opens = [found.span() for found in self._quotations], True
        for token in self.tokens:
            is_plain = (token.form == WORD or (token.form == NAME and opens)) and len(token.text.encode()) >= _CUE_BYTES
            if is_plain and not (quoted and any(start <= token.start < end for start, end in quoted)):
                cues.setdefault(token.key, token.text)
            opens = token.stop
        return cues if len(cues) <= _CUES else dict([*cues.items()][: _CUES // 2] + [*cues.items()][-_CUES // 2 :])

    @cached_property
    def spans(self) -> dict[str, list[str]]:
        """What may be a value, by form and in order."""
        spans: dict[str, list[str]] = {}
        if self._quotations:
            spans[QUOTED] = [found[1] or found[2] or found[3] for found in self._quotations]
        reach = {NAME: 0, INNER_NAME: 0}
        for at, token in enumerate(self.tokens):
            if token.form == WORD:
                continue
            if token.form != NAME:
                spans.setdefault(token.form, []).append(token.text)
            for form in reach if token.text[0].isupper() else ():
                if at >= reach[form] and (form == NAME or self.before(at) != EDGE):
                    reach[form] = self._run_end(at)
                    spans.setdefault(form, []).append(self._text(at, reach[form]))
        return spans

    @cached_property
    def vocabulary(self) -> set[str]:
        """With no spaces, any stretch may be a word."""
        words = [token.text for token in self.tokens]
        for size in range(2, _COMPOUND + 1) if runs_on(self.text) else ():
            words += [self.text[at : at + size] for at in range(len(self.text) - size + 1)]
        return {*map(str.casefold, words), *map(caseless, words)}

    def before(self, at: int) -> str:
        return EDGE if at == 0 or self.tokens[at - 1].stop else self.tokens[at - 1].key

    def after(self, end: int) -> str:
        return EDGE if end == len(self.tokens) or self.tokens[end - 1].stop else self.tokens[end].key

    def following(self, before: str, form: str, after: str | None) -> list[str]:
        """The spans of a form that follow a word. With `after`, they run up to that word, within the sentence."""
        found = []
        for at in self._starts.get(before, ()):
            if after is None:
                end = self._run_end(at) if form == NAME else at + 1
                fits = self.tokens[at].form == form
            else:
                ends = range(at + 1, len(self.tokens) + 1)
                end = next(end for end in ends if self.after(end) in (after, EDGE))
                fits = self.after(end) == after and (form == WORDS or end == at + 1)
            if fits:
                found.append(self._text(at, end))
        return found

    def contexts(self, value: str) -> list[tuple[str, str, str | None]]:
        """The ways in which `following` may come upon a value."""
        starts = (at for at, token in enumerate(self.tokens) if self.text.startswith(value, token.start))
        for at in starts:
            last = self.tokens[at].start + len(value)
            end = next((end for end, token in enumerate(self.tokens[at:], at + 1) if token.end >= last), at + 1)
            if self.tokens[end - 1].end == last:
                before, after = self.before(at), self.after(end)
                return [(before, self.tokens[at].form, None), (before, WORDS if end > at + 1 else WORD, after)]
        return []

    @cached_property
    def _starts(self) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        for at in range(len(self.tokens)):
            starts.setdefault(self.before(at), []).append(at)
        return starts

    @cached_property
    def _quotations(self) -> list[re.Match[str]]:
        return list(_QUOTATION.finditer(self.text))

    def _run_end(self, at: int) -> int:
        """A name runs on over capitals and numbers."""
        tokens, end = self.tokens, at + 1
        while end < len(tokens) and not tokens[end - 1].pause:
            if not (tokens[end].text[0].isupper() or tokens[end].text.isdigit()):
                break
            if tokens[end].start > tokens[end - 1].end + 2 or self.text[tokens[end].start - 1] != " ":
                break
            end += 1
        return end

    def _text(self, at: int, end: int) -> str:
        return self.text[self.tokens[at].start : self.tokens[end - 1].end]


def _is_shouted(words: list[str]) -> bool:
    """Whether a text is in capitals, which then mark no code. A few codes on their own are no sentence."""
    if any(word.islower() and _PLAIN.fullmatch(word) for word in words):
        return False
    capitals = [word for word in words if word.isupper() and is_alpha(word)]
    return len(capitals) >= _SENTENCE and len(set(map(len, capitals))) > 1


def _ends(text: str) -> str:
    """Less the words that the cuts go through."""
    return f"{text[:_HEAD].rpartition(' ')[0]}\n{text[-_TAIL:].partition(' ')[2]}"
