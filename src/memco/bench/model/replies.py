"""What a model meant by its reply."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from memco.bench.forms import spelled

_JSON_ACTION = re.compile(r'"action"\s*:\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")')
_TAGGED_ACTION = re.compile(r"<action>([^<]*)", re.IGNORECASE)
_ACTION_AFTER_SENTENCE = re.compile(r"(?<=[.!?]) +(?=\**Action\b[ \d*]*:)")
_FENCE = re.compile(r"\s*```\w*\s*")
_NUMBERING = re.compile(r"\A\d+[.)] ")
_DECORATION = " \t>*_`'\"-."
_LABELLED = re.compile(r"([a-z][a-z ]{0,20}?)\s*\d*[*_\s]*:(.*)", re.IGNORECASE)
_THOUGHTS = ("think", "thinking", "thought")
_ACTIONS = ("action", "act", "command", "next", "next action")


class Move(NamedTuple):
    text: str
    is_thought: bool = False


def parse(reply: str, actions: Sequence[str], forms: Sequence[str] = ()) -> Move | None:
    """A line marked as the action, else one that is on offer or has a known form, else the first. None if empty.

    Spelling and decoration are forgiven, but the choice is never mended: an action that is not on offer stands.
    """
    offered = {_plain(action): action for action in actions}
    if held := _JSON_ACTION.search(reply):
        reply = json.loads(held[1], strict=False).encode(errors="replace").decode()
    elif tagged := _TAGGED_ACTION.search(reply):
        reply = tagged[1]
    if reply and reply in actions:
        return Move(reply)
    reply = _ACTION_AFTER_SENTENCE.sub("\n", reply)
    lines = [_split(line, offered) for line in reply.splitlines() if not _FENCE.fullmatch(line)]
    lines = [(label, text) for label, text in lines if text]
    offered = {_plain(text): known for _, text in lines if (known := spelled(text, forms))} | offered
    marked = [text for label, text in lines if label in _ACTIONS]
    listed = [text for label, text in lines if label not in _THOUGHTS and _plain(text) in offered]
    if chosen := marked or listed:
        return Move(offered.get(_plain(chosen[0]), chosen[0]))
    return next((Move(text, label in _THOUGHTS) for label, text in lines), None)


def _split(line: str, offered: dict[str, str]) -> tuple[str, str]:
    label, text = _labelled(_NUMBERING.sub("", line.strip(_DECORATION)), offered)
    inner = _labelled(text, offered)  # ReAct's own prompts have "Act 1: think: ..."
    return inner if label in _ACTIONS and inner[0] in _THOUGHTS else (label, text)


def _labelled(line: str, offered: dict[str, str]) -> tuple[str, str]:
    line = line.strip(_DECORATION)
    match = None if _plain(line) in offered else _LABELLED.fullmatch(line)
    return (match[1].lower(), match[2].strip(_DECORATION)) if match else ("", line)


def _plain(action: str) -> str:
    return " ".join(action.strip(_DECORATION).casefold().split())
