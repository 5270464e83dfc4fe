"""What came back from a call: its shape, its class, and the fields in it. Each is worked out only if it is wanted."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple
from zlib import crc32

from memco.reading.scripts import ACCENTS, FULL_STOPS, PAUSES, UNSPACED, is_alpha, runs_on
from memco.reading.tools import structure
from memco.reading.tools.wording import Wording, short_hash

EMPTY, SCALAR, TEXT, CHOICES, LIST, OBJECT = "empty", "scalar", "text", "choices", "list", "object"
"""The shapes of a reply. `CHOICES` is prose with a list in it."""
ITEM, ANY_KEY, KEYS = "[]", "*", "{}"
"""Steps of a path: any item of a list, the value of any key, and the keys themselves."""

Path = tuple[str, ...]

_BRIEF = 400  # characters; an error message is seldom longer
_LEAD = 5  # words of a message that tell its class
_FEW_KEYS = 4  # an object that only reports on the call has no more
_FLAGS = 6  # fields of an object that may decide what comes next
_CELLS = 100  # fields of an object among which they are looked for
_NODES = 2000  # of a result that are read, which bounds the time that one can take
_DEPTH = 8  # no argument lies deeper
_FIELD_CLASSES = 1 << 16  # enough that the paths of one result seldom collide
_CHOICE = re.compile(r"""\[([^\[\]\n]++)\]|'((?:[^'\\\n]|\\.)++)'|"((?:[^"\\\n]|\\.)++)\"""")
_LIST = re.compile(r"""\[(?:\s*+(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"),?)++\s*\]""")
_SERIES = re.compile(rf": ((?:(?:{_CHOICE.pattern})(?:, )?)++)[.?]?$")
_ASIDE = re.compile(r"""(?<!\w)(?:'[^'\n]*+'|"[^"\n]*+")|\[[^\]\n]*+\]|\([^)\n]*+\)""")
_BULLETS = re.compile(r"(?:.*:\n)?(?:- (?![\w-]+:).*\n?)++")
_FIELD_NAME = re.compile(rf"[^\W\d][\w{ACCENTS}-]{{0,39}}")
_APART = re.compile(f"[{UNSPACED}][{ACCENTS}]*+")
_WORD_LETTERS = 4  # with no spaces, more letters than this are a sentence
_DATUM = re.compile(r"\d{2}")


class Leaf(NamedTuple):
    """`place` has the keys and positions that lead to it, and `row` is the object or list that holds it."""

    value: Any
    place: tuple[str | int, ...]
    row: Any


class Field(NamedTuple):
    path: Path
    leaves: list[Leaf]


class Reply:
    def __init__(self, text: str, arguments: Collection[str]) -> None:
        self.text, self._arguments = text.removeprefix("\ufeff").strip(), arguments

    @cached_property
    def tree(self) -> Any:
        tree = structure.parse(self.text)
        self._has_choices = tree is structure.PROSE and bool(choices := _choices(self.text))
        return choices if self._has_choices else tree

    @cached_property
    def folded(self) -> str:
        return self.text.casefold()

    @cached_property
    def shape(self) -> str:
        if structure.is_yaml_list(self.text):
            return LIST
        if not self.text or not self.tree:
            return EMPTY
        if isinstance(self.tree, dict | list):
            return CHOICES if self._has_choices else LIST if isinstance(self.tree, list) else OBJECT
        is_sentence = " " in self.text or _is_unspaced_sentence(self.text)
        return TEXT if is_sentence or is_alpha(self.text.rstrip(f".!{FULL_STOPS}")) else SCALAR

    @cached_property
    def prose(self) -> Wording:
        """Only a brief reply is the tool's own words. A longer one may be a document that anyone wrote."""
        is_prose = len(self.text) <= _BRIEF and (self.shape in (SCALAR, TEXT, CHOICES) or _BULLETS.fullmatch(self.text))
        return Wording(self.text if is_prose else "")

    @cached_property
    def message(self) -> str:
        """The reply's words, if it holds a brief message and no data."""
        if self.shape == CHOICES or (self.shape == TEXT and len(self.text) <= _BRIEF):
            return self.text
        if self.shape != OBJECT or len(self.tree) > _FEW_KEYS or len(self.text) > _BRIEF:
            return ""
        values = [each for value in self.tree.values() for each in (value.values() if type(value) is dict else [value])]
        return next((value for value in values if isinstance(value, str) and _is_message(value)), "")

    @cached_property
    def lead(self) -> tuple[str, ...]:
        """The first words of a message, less arguments, names, codes and asides."""
        text = _ASIDE.sub(" ", self.message[:_BRIEF])
        for argument in self._arguments:
            text = text.replace(argument, "_") if " " in argument or runs_on(text) else text
        text = _APART.sub(r" \g<0> ", text) if runs_on(text) else text
        words = [word.rstrip(f".,;!?{FULL_STOPS}{PAUSES}") for word in text.split()[: 4 * _LEAD]]
        words = ["_" if word.rstrip(":") in self._arguments else word for word in words]
        plain = [word for at, word in enumerate(words) if is_alpha(word.rstrip(":")) and (not at or _is_lower(word))]
        return tuple(plain[:_LEAD])

    @property
    def echoes(self) -> bool:
        """Whether it repeats an argument, other than as its first words."""
        return any(self.text.find(argument) > 0 for argument in self._arguments)

    @cached_property
    def outline(self) -> tuple[str, ...]:
        """Its shape, with the keys of a small object and which of them are true."""
        if self.shape != OBJECT or len(self.tree) > _FEW_KEYS:
            return (self.shape,)
        keys = [f"{key}={value}" if type(value) is bool else key for key, value in self.tree.items() if _is_name(key)]
        return (OBJECT, *sorted(keys))

    @cached_property
    def kind(self) -> str:
        """Its class, which is the same for the same error about other things."""
        return short_hash(" ".join([*self.outline, *self.lead]))

    @property
    def flags(self) -> list[str]:
        """The classes of what may say how things stand: which fields are empty, and the flags of two levels."""
        if self.shape != OBJECT:
            return []
        empty = [key for key, value in self.tree.items() if not value and type(value) not in (int, float)]
        inner = [flag for value in islice(self.tree.values(), _NODES) for flag in flags_of(value)][:_FLAGS]
        return list(dict.fromkeys([short_hash(" ".join(empty)), *flags_of(self.tree), *inner]))

    @cached_property
    def fields(self) -> dict[int, Field]:
        """By the class of their path."""
        paths: dict[Path, list[Leaf]] = {}
        if self.shape == SCALAR:
            paths[()] = [Leaf(self.text.strip('"'), (), None)]
        for path, leaf in _leaves(self.tree) if self.shape in (CHOICES, LIST, OBJECT) else ():
            paths.setdefault(path, []).append(leaf)
        return {_path_class(path): Field(path, leaves) for path, leaves in paths.items()}

    def may_hold(self, value: str) -> bool:
        """A quick test, which spares most results from being read. A value with odd characters may be escaped."""
        return value in self.text or not (value.isascii() and "'" not in value and '"' not in value)


def flags_of(row: Any) -> list[str]:
    """The classes of an object's fields that are true, false or one word."""
    fields = islice(row.items(), _CELLS) if isinstance(row, dict) else ()
    return [short_hash(f"{key}={value}") for key, value in fields if _is_flag(value)][:_FLAGS]


def is_plural(path: Path) -> bool:
    return ITEM in path or KEYS in path or ANY_KEY in path


def spell(path: Path, place: tuple[str | int, ...]) -> str:
    """Such as `orders[0].id`. Keys that are data are left out, as anyone may have written them."""
    steps = [f"[{at}]" if step == ITEM else f".{ANY_KEY if step == KEYS else step}" for step, at in zip(path, place)]  # noqa: B905
    return "".join(steps).removeprefix(".")


def _choices(text: str) -> list[str]:
    """A list in a message: `['a', 'b']` anywhere, or `[a], [b]` or `'a', 'b'` after its last colon."""
    if len(text) > 2 * _BRIEF:
        return []
    if listed := _LIST.search(text):
        return list(structure.skim_repr(listed[0]))
    series = _SERIES.search(text)
    return ["".join(item) for item in _CHOICE.findall(series[1])] if series else []


def _leaves(tree: Any) -> Iterator[tuple[Path, Leaf]]:
    """Level by level. A key may be a field's name or a datum, so what lies under it has a path for each reading."""
    nodes: list[tuple[Any, Path, Path, tuple[str | int, ...]]] = [(tree, (), (), ())]
    left = _NODES
    for node, path, loose, place in nodes:
        if not isinstance(node, dict | list) or len(path) >= _DEPTH:
            continue
        is_table = isinstance(node, dict) and _is_table(node)
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if (left := left - 1) < 0:
                return
            step = ITEM if isinstance(key, int) else key if _is_name(key) else ANY_KEY
            if is_table:
                yield (*path, KEYS), Leaf(key, (*place, key), value)
            if isinstance(value, dict | list):
                nodes.append((value, (*path, step), (*loose, ANY_KEY if is_table else step), (*place, key)))
            elif value is not None and value is not structure.UNREAD and value is not structure.PROSE:
                leaf = Leaf(value, (*place, key), node)
                yield (*path, step), leaf
                if loose != path:
                    yield (*loose, step), leaf


def _is_lower(word: str) -> bool:
    """As is any word in a script with no capitals."""
    return word == word.lower()


def _is_message(text: str) -> bool:
    return text.count(" ") > 1 or _is_unspaced_sentence(text)


def _is_unspaced_sentence(text: str) -> bool:
    return runs_on(text) and len(_APART.findall(text)) > _WORD_LETTERS


def _is_table(node: dict[str, Any]) -> bool:
    """Whether its keys may be data: its values are all of one type."""
    return len(set(map(type, node.values()))) == 1


@lru_cache(maxsize=4096)
def _is_name(key: str) -> bool:
    return bool(_FIELD_NAME.fullmatch(key)) and not _DATUM.search(key)


def _is_flag(value: Any) -> bool:
    if isinstance(value, str):
        return is_alpha(value.replace("_", "")) and (_is_lower(value) or value.isupper()) and not _is_message(value)
    return isinstance(value, bool)


@lru_cache(maxsize=4096)
def _path_class(path: Path) -> int:
    return crc32("\0".join(path).encode()) % _FIELD_CLASSES
