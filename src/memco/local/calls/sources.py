"""Takes a value from a source, and finds the sources that would have given a value."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from memco.local.calls.claims import Source
from memco.local.calls.conversation import Conversation, Turn, reply_at_hand
from memco.local.calls.values import OTHER, SERIES, as_text, cast, type_of
from memco.reading.tools.replies import ANY_KEY, ITEM, KEYS, Leaf, Path, flags_of, is_plural, spell
from memco.reading.tools.wording import WORD, WORDS, Wording, form_of, name_words

NEXT, FIRST, LAST, NAMED, ALL = "next", "first", "last", "named", "all"
"""Picks from a field: the first value that the tool has not had, the first, the last, the one that the user means, all.

Any other pick is the class of a flag, and takes the next value from the rows that have it.
"""

_RANKS = ("0", "1", "2")  # a later span of a form is found by the words around it
_SAID = 200  # characters; a longer argument is composed, not copied
_COPIED, _COPIED_WORDS = 64, 6  # what is taken from a result must be too short to hold much of an instruction
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]+(?![^\W_])")
_HUMP = re.compile(r"[A-Z][a-z]{2}")  # shorter ones are common in random ids
_WIDE_A_WORD = 2  # characters, in the scripts that put no space between words
_ROWS = 100  # of a list that are searched, and cells of a row
_ITEMS = 20  # of a list that is passed on whole


class Taken(NamedTuple):
    """`where` is the place in a reply."""

    value: Any
    where: str = ""


def take(source: Source, tool: str, wanted: str, talk: Conversation) -> Taken | None:
    """The value that a source has now for a call of this tool, as the type wanted."""
    turn = talk.latest.get(source.tool)
    if source.tool and not turn:
        return None
    if source.kind == "field" and turn:
        return _from_field(source, turn, tool, wanted, talk)
    values = [each for each in _values(source, turn, talk) if each is not None]
    if source.pick == ALL:
        return _together(list(dict.fromkeys(values)), wanted)
    typed = [each for value in values if (each := cast(value, wanted)) is not None]
    fresh = list({text: each for each in typed if not talk.has_had(tool, text := as_text(each))}.values())
    typed = fresh[int(source.pick) :] if source.kind == "said" else fresh or typed
    return Taken(typed[0]) if typed else None


def find(turn: Turn, parameter: str, talk: Conversation) -> Iterator[tuple[Source, str]]:
    """Each source that had this argument before the call was made, and what must be at hand for it to have one."""
    value = turn.call.arguments[parameter]
    wanted = type_of(value)
    for source, chance in _suspects(turn, parameter, talk):
        if (taken := take(source, turn.tool, wanted, talk)) and taken.value == value:
            yield source, chance


def copied_form(value: Any) -> str:
    """The form of a value in a result, or nothing if it may not be copied into advice.

    A source gives only values of the form that it was learned with, so a sentence cannot pass for an id.
    """
    text = as_text(value)
    if len(text) > _COPIED or not text.isprintable() or not (words := text.split()) or _wordiness(text) > _COPIED_WORDS:
        return ""
    if len(words) > 1:
        return WORDS
    return mark if (mark := form_of(text)) in ("@", "/") else "code" if any(map(str.isdigit, text)) else WORD


def _wordiness(text: str) -> float:
    """How many words it has, also where capitals set them apart, or nothing does, as in Chinese."""
    humps = 0 if " " in text else len(_HUMP.findall(text))
    wide = 0 if text.isascii() else sum(east_asian_width(each) == "W" for each in text)
    return max(len(_WORD.findall(text)), humps, wide / _WIDE_A_WORD)


def _values(source: Source, turn: Turn | None, talk: Conversation) -> list[Any]:
    if source.kind == "blank":
        return [""]
    if source.kind == "argument" and turn:
        return [turn.call.arguments.get(source.path)]
    texts = [turn.reply.prose] if turn else talk.messages
    if source.kind == "said":
        spans = [span for text in texts for span in text.spans.get(source.form, ())]
    else:
        spans = [span for text in texts for span in text.following(source.before, source.form, source.after)]
    return [span for span in spans if not turn or copied_form(span)]


def _together(values: list[Any], wanted: str) -> Taken | None:
    return Taken(values) if wanted == SERIES and 0 < len(values) <= _ITEMS else None


def _suspects(turn: Turn, parameter: str, talk: Conversation) -> Iterator[tuple[Source, str]]:
    value, text = turn.call.arguments[parameter], turn.values[parameter]
    if value == "":
        yield Source("blank"), ""
        return
    for earlier in talk.latest.values():
        for name in [name for name, given in earlier.values.items() if given == text]:
            yield Source("argument", tool=earlier.tool, path=name), reply_at_hand(earlier)
    if type_of(value) == SERIES:
        value, text = value[0], as_text(value[0])  # a list is traced by its first item
    if len(text) > _SAID or type_of(value) == OTHER:
        return
    yield from dict.fromkeys(each for message in talk.messages for each in _in_message(message, value, text))
    for earlier in talk.latest.values() if copied_form(value) else ():
        if earlier.reply.may_hold(text):
            chance = reply_at_hand(earlier)
            yield from ((source, chance) for source in _in_reply(earlier, turn.tool, parameter, value))


def _in_message(message: Wording, value: Any, text: str) -> Iterator[tuple[Source, str]]:
    wanted = type_of(value)
    if isinstance(value, str) and text not in message.text:
        return
    for form, spans in message.spans.items():
        if span := next((span for span in spans if cast(span, wanted) == value), None):
            text = span
            yield from ((Source("said", form, pick=rank), form) for rank in (*_RANKS, ALL))
    for before, form, after in message.contexts(text) if text in message.text else ():
        yield Source("near", form, before=before, after=after), ""


def _in_reply(earlier: Turn, tool: str, parameter: str, value: Any) -> Iterator[Source]:
    wanted, text, is_found = type_of(value), as_text(value), False
    for number, (path, leaves) in earlier.reply.fields.items():
        if leaf := next((leaf for leaf in leaves if cast(leaf.value, wanted) == value), None):
            is_found, shown = True, _shown(path, f"{earlier.tool} {tool} {parameter}")
            picks = dict.fromkeys([NEXT, FIRST, LAST, NAMED, ALL, *flags_of(leaf.row)]) if is_plural(path) else [FIRST]
            yield from (
                Source("field", copied_form(value), earlier.tool, pick, field=number, path=shown) for pick in picks
            )
    if not is_found:
        prose = earlier.reply.prose
        yield from (
            Source("said", form, earlier.tool, _RANKS[0]) for form, spans in prose.spans.items() if text in spans
        )
        yield from (Source("near", form, earlier.tool, before=before) for before, form, _ in prose.contexts(text)[:1])


def _from_field(source: Source, turn: Turn, tool: str, wanted: str, talk: Conversation) -> Taken | None:
    if not (field := turn.reply.fields.get(source.field)):
        return None
    leaves: Sequence[Leaf] = field.leaves
    if source.pick == ALL:
        taken = _together([leaf.value for leaf in leaves], wanted)
        return taken if taken and all(copied_form(each) == source.form for each in taken.value) else None
    if source.pick not in (FIRST, LAST):
        leaves = [leaf for leaf in leaves if not talk.has_had(tool, as_text(leaf.value))][:_ROWS]
    if source.pick == NAMED:
        leaves = _named(leaves, talk)
    elif source.pick not in (NEXT, FIRST, LAST):
        leaves = [leaf for leaf in leaves if source.pick in flags_of(leaf.row)]
    if not leaves:
        return None
    leaf = leaves[-1 if source.pick == LAST else 0]
    if (value := cast(leaf.value, wanted)) is None or copied_form(value) != source.form:
        return None
    return Taken(value, spell(field.path, leaf.place))


def _named(leaves: Sequence[Leaf], talk: Conversation) -> list[Leaf]:
    """The row that has the most of the user's words, and of those the fewest others."""
    said = {word for message in talk.messages for word in message.vocabulary}
    scores = []
    for leaf in leaves:
        cells = islice(leaf.row.values(), _ROWS) if isinstance(leaf.row, dict) else ()
        texts = [cell for cell in (leaf.value, *cells) if isinstance(cell, str) and len(cell) <= _COPIED]
        words = set(" ".join(texts).casefold().split())
        scores.append((len(words & said), -len(words)))
    best = max(scores, default=(0, 0))
    return [leaves[scores.index(best)]] if best[0] else []


@lru_cache(maxsize=4096)
def _shown(path: Path, names: str) -> str:
    """A key may be somebody's name. It is spelled only if the names of the tools and the parameter have its words."""
    known = name_words(names)
    steps = [step if step == ITEM or (step != KEYS and name_words(step) <= known) else ANY_KEY for step in path]
    return "".join([step if step == ITEM else f".{step}" for step in steps]).removeprefix(".")
