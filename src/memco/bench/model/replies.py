"""What a model meant by its reply."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_JSON_ACTION = re.compile(r'"action"\s*:\s*"([^"]*)"')
_DECORATION = " \t>*_`'\"-."
_LABELLED = re.compile(r"([a-z][a-z ]{0,20}?)\s*\d*[*_\s]*:(.*)", re.IGNORECASE)
_THOUGHTS = ("think", "thought")
_ACTIONS = ("action", "act", "command", "next", "next action")


class Move(NamedTuple):
    text: str
    is_thought: bool = False


def parse(reply: str, actions: Sequence[str]) -> Move | None:
    """A line marked as the action, else an available action, else the first line. None if there is no line.

    Spelling and decoration are forgiven, but the choice is never mended: an action that is not on offer stands.
    """
    offered = {_plain(action): action for action in actions}
    if held := _JSON_ACTION.search(reply):
        reply = f"action: {held[1]}"
    lines = [_split(line, offered) for line in reply.splitlines() if not line.lstrip().startswith("```")]
    lines = [(label, text) for label, text in lines if text]
    marked = [text for label, text in lines if label in _ACTIONS]
    listed = [text for label, text in lines if label not in _THOUGHTS and _plain(text) in offered]
    if chosen := marked or listed:
        return Move(offered.get(_plain(chosen[0]), chosen[0]))
    return next((Move(text, label in _THOUGHTS) for label, text in lines), None)


def _split(line: str, offered: dict[str, str]) -> tuple[str, str]:
    line = line.strip(_DECORATION)
    match = None if _plain(line) in offered else _LABELLED.fullmatch(line)
    return (match[1].lower(), match[2].strip(_DECORATION)) if match else ("", line)


def _plain(action: str) -> str:
    return " ".join(action.strip(_DECORATION).casefold().split())
