"""Reads what a model replied. A reply may be anything, and what cannot be understood is passed over."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memco.bench.baselines.rendering import cut

_PROSE_TOKENS = 400  # room for a full list of steps; a model that rambles must not crowd out the trajectory
_LINE_TOKENS = 120  # likewise, for what should be a sentence or two
_NUMBER = re.compile(r"(?<!\d)\d{1,6}(?!\d)")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_LINE = re.compile(r"""[\W\d_]*([a-z]+)[*_`"']*(.*)""", re.IGNORECASE)
_REFERENCE = r"(?:(?:rule|note|memory|skill|number)\s*)?[#\[(<]?(\d{1,6})(?!\d)[\])>]?"
_AFTER_PLAIN = re.compile(rf"\s*(?:{_REFERENCE}|rule|memory|skill)?[\s*]*(?::|- )(.*)", re.IGNORECASE)
_AFTER_NUMBERED = re.compile(rf"[\s:*]*{_REFERENCE}[\s:.*-]*(.*)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"<[^<>]*>\W*|\W*|none\W*|n/a", re.IGNORECASE)  # a format copied back, or nothing to say
_WRAPPING = ' \t*`"[],'  # what Markdown and JSON leave around a value


class Command(NamedTuple):
    verb: str
    text: str
    target: int = -1
    """For a verb that takes a number, the place in the list that the prompt showed, from 0."""


def prose(reply: str) -> str:
    return cut("\n".join(filter(str.strip, _lines(reply))), _PROSE_TOKENS).strip()


def numbers(text: str, highest: int) -> list[int]:
    """The distinct numbers from 1 to `highest`, in order of mention."""
    return list(dict.fromkeys(number for number in map(int, _NUMBER.findall(text)) if 1 <= number <= highest))


def items(reply: str) -> list[str]:
    """The distinct items of a numbered or bulleted list."""
    found = [_value(_BULLET.sub("", line)) for line in _lines(reply) if _BULLET.match(line)]
    return list(dict.fromkeys(filter(None, found)))


def commands(reply: str, plain: Sequence[str] = (), numbered: Sequence[str] = (), listed: int = 0) -> list[Command]:
    """The distinct lines `VERB: text` for plain verbs, and `VERB n: text` for numbered ones, with n up to `listed`."""
    found = dict.fromkeys(_commands(reply, plain, numbered))
    return [each for each in found if (each.text if each.verb in plain else 0 <= each.target < listed)]


def _commands(reply: str, plain: Sequence[str], numbered: Sequence[str]) -> Iterator[Command]:
    # A plain verb alone on its line heads a list, which runs to the first blank line after an item.
    heading, has_items = "", False
    for line in _lines(reply):
        verb, rest = (match[1].lower(), match[2]) if (match := _LINE.match(line)) else ("", "")
        if verb in numbered and (match := _AFTER_NUMBERED.match(rest)):
            heading = ""
            yield Command(verb, _value(match[2]), int(match[1]) - 1)
        elif verb in plain and (match := _AFTER_PLAIN.match(rest)):
            heading, has_items = "" if match[2].strip(_WRAPPING) else verb, False
            yield Command(verb, _value(match[2]))
        elif heading and line.strip() and not (verb and verb.upper() in line and rest.startswith(":")):
            has_items = True
            yield Command(heading, _value(_BULLET.sub("", line)))
        elif has_items or line.strip():
            heading = ""


def _lines(reply: str) -> list[str]:
    # A reply that is cut off can end in half a character, which no tokenizer takes.
    return reply.encode(errors="ignore").decode().splitlines()


def _value(text: str) -> str:
    text = text.strip(_WRAPPING)
    return "" if _PLACEHOLDER.fullmatch(text) else cut(text, _LINE_TOKENS)
