"""Results as trees. JSON is decoded; YAML and Python's reprs are skimmed, many times faster than a parser would.

A skim never fails and never runs anything. It keeps every scalar as text, but for true, false and null.
"""

import re
from contextlib import suppress
from typing import Any

import msgspec

_CONSTANTS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
_STRING = r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?"""  # one that is never closed must not be read over and over
_TOKEN = re.compile(rf"""({_STRING}|[^\s'"()\[\]{{}},:=]++)(\s*+[:=]|\()?|([(\[{{])|([)\]}}])""")
_ESCAPE = re.compile(r"\\(['\"\\])")
_LINE = re.compile(r"""^( *+(?:- ++)*+)(?:('[^'\n]*'|[^\s'"][^:\n]*+):(?: ++|$))?(.*)""", re.MULTILINE)
_MAPPING = re.compile(r"[\w-]+:(?: .*)?\n(?:(?: .*)?\n)*+(?:[\w-]+:\s|- )|[\w-]+:\n +(?:- |[\w-]+:\s)")
_REPR = re.compile(r"[\[{]\s*(?:['\"\[{(]|-?\d+\s*[,:]|[\w.]+\()|\(['\"]|[A-Z][\w.]*\(\w+=")
# JSON: as it is, encoded twice, or after a few words or a code fence.
_WRAPPED = re.compile(r"""(?=[\[{]|"[\[{]|(?:true|false|null)$)|[^\[{"']{1,80}(?=\[\s*\{|\{\s*")""")
_SKIMMED = 100_000  # characters, which bounds the time that one result can take

PROSE = object()
"""Stands for the tree of a result that has none."""
UNREAD = object()
"""Stands for a value that runs over several lines: a message, and never an argument."""


def is_yaml_list(text: str) -> bool:
    return text.startswith("- ")


def parse(text: str) -> Any:
    if wrapped := _WRAPPED.match(text):
        with suppress(msgspec.DecodeError, RecursionError):
            tree = msgspec.json.decode(text[wrapped.end() :].rstrip("`"))
            return parse(tree) if isinstance(tree, str) else tree
    if _REPR.match(text) and text[-1] in ")]}":
        return skim_repr(text)
    text = text[:_SKIMMED].replace("\r\n", "\n")
    return _skim_yaml(text) if is_yaml_list(text) or _MAPPING.match(text) else PROSE


def skim_repr(text: str) -> Any:
    """Whatever has keys in it is an object, be it a dict or `Order(id=7)`. Other brackets hold a list."""
    stack: list[tuple[str | None, list[tuple[str | None, Any]]]] = [(None, [])]
    key: str | None = None
    for word, mark, opening, closing in _TOKEN.findall(text[:_SKIMMED]):
        if opening or mark == "(":
            stack.append((key, []))
            key = None
        elif closing:
            if len(stack) > 1:
                name, items = stack.pop()
                stack[-1][1].append((name, _container(items)))
            key = None
        elif mark:
            key = _unquoted(word)
        else:
            stack[-1][1].append((key, _CONSTANTS[word] if word in _CONSTANTS else _unquoted(word)))
            key = None
    return stack[0][1][0][1] if stack[0][1] else PROSE


def _container(items: list[tuple[str | None, Any]]) -> Any:
    return {key: value for key, value in items if key is not None} or [value for _, value in items]


def _unquoted(word: str) -> str:
    return _ESCAPE.sub(r"\1", word[1:-1]) if word[0] in "'\"" else word


def _skim_yaml(text: str) -> Any:
    """Block style, as libraries write it. Lines that continue a value are passed over, whatever they look like."""
    root: dict[str, Any] = {}
    stack: list[tuple[int, Any]] = []
    holder: Any = root
    slot: Any = ""
    margin = len(text)  # a line that is indented by more than this continues a value
    for lead, key, value in _LINE.findall(text):
        column = len(lead) - len(lead.lstrip(" "))
        if not (key or value) or value[:1] == "#":
            continue
        if column > margin:
            holder[slot] = UNREAD
            continue
        places = [(at, list) for at in range(column, len(lead)) if lead[at] == "-"] if column < len(lead) else []
        for column, kind in [*places, (len(lead), dict)] if key else places:
            while stack and (stack[-1][0] > column or (stack[-1][0] == column and type(stack[-1][1]) is not kind)):
                if stack[-1][0] == column and kind is list:
                    break  # a list may stand level with its key
                stack.pop()
            if not stack or stack[-1][0] < column or type(stack[-1][1]) is not kind:
                if not stack and root:
                    return root[""]
                holder[slot] = kind()
                stack.append((column, holder[slot]))
            holder = stack[-1][1]
            if kind is list:
                holder.append(None)
            slot = len(holder) - 1 if kind is list else key.strip("'")
        if key or places:
            holder[slot], margin = _scalar(value.rstrip()), column if value else len(text)
    return root.get("", PROSE)


def _scalar(value: str) -> Any:
    if value in _CONSTANTS or not value:
        return _CONSTANTS.get(value)
    if value[0] in "[{":
        return skim_repr(value)
    return value[1:-1].replace("''", "'") if value[0] in "'\"" and value[-1] == value[0] else value
