"""The reader of tool calls. A call's template is its tool and parameter names; every value is private."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from memco.episodes import Action, Opening, StoredEpisode, ToolCall
from memco.reading.forms import PROSE, UNBOUND, Atom, Entity, Percept, Rule, literal, private
from memco.reading.text.templates import Templates, goal_atom, shapes
from memco.reading.text.words import Words

_GOAL, _CALL = "goal", "call"
_SPEECH = "{0}"  # among tool calls, a string is something that the agent said
_VALUE_CHARACTERS = 80  # a longer value is a message, not the name of something
_MARK = re.compile(r"\W")


class ToolReader:
    name = "tools"

    def study(self, episode: StoredEpisode) -> Iterable[Rule]:
        calls = [step.action for step in episode.steps if isinstance(step.action, ToolCall)]
        values = {_keys(_words(_name(value))) for call in calls for value in call.arguments.values()}
        goals = [Rule(_GOAL, shape) for shape in shapes(_keys(_words(episode.goal)), values.__contains__)]
        return goals + [Rule(_CALL, signature) for signature in sorted(set(map(_signature, calls)))]

    def grammar(self) -> "ToolGrammar":
        return ToolGrammar()


class ToolGrammar:
    def __init__(self) -> None:
        self.goals = Templates()
        self.calls: dict[str, tuple[str, list[str]]] = {}
        self.textual: Counter[tuple[str, str]] = Counter()
        """By how many episodes a tool's parameter was more often a string than not."""

    def learn(self, rule: Rule, episodes: int) -> None:
        if rule.category == _GOAL:
            self.goals.add(rule.text, episodes)
            return
        tool, is_text = msgspec.json.decode(rule.text, type=tuple[str, dict[str, bool]])
        self.calls[_template(tool, is_text)] = tool, list(is_text)
        self.textual.update({(tool, name): episodes if text else -episodes for name, text in is_text.items()})

    def read(self, opening: Opening) -> "ToolReading":
        return ToolReading(self, opening)


class ToolReading:
    def __init__(self, grammar: ToolGrammar, opening: Opening) -> None:
        self._grammar, self._goal = grammar, _words(opening.goal)
        self._tools = opening.actions if opening.tools is None else opening.tools

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
        """Results are not read, so values come from the goal alone."""
        if after or self._tools is None:
            return Percept()
        offered = [template for template, (tool, _) in self._grammar.calls.items() if tool in self._tools]
        return Percept(templates=frozenset([_SPEECH, *offered]))

    def goals(self) -> list[Atom]:
        matches = self._grammar.goals.match(_keys(self._goal))
        return [
            goal_atom(match.template, [_entity(" ".join(self._goal[start:end])) for start, end in match.spans])
            for match in sorted(matches, key=lambda match: (-match.episodes, match))
        ]

    def act(self, action: Action) -> Atom:
        if isinstance(action, str):
            return Atom(_SPEECH, (_entity(action),))
        args = tuple(_entity(_name(action.arguments[parameter])) for parameter in sorted(action.arguments))
        return Atom(_template(action.name, action.arguments), args)

    def write(self, act: Atom) -> Action | None:
        if act.template == _SPEECH:
            return None if UNBOUND in act.args else act.text
        tool, parameters = self._grammar.calls[act.template]
        bound = {parameter: arg.name for parameter, arg in zip(parameters, act.args, strict=True) if arg != UNBOUND}
        textual = self._grammar.textual
        try:
            typed = {key: name if textual[tool, key] >= 0 else msgspec.json.decode(name) for key, name in bound.items()}
        except msgspec.DecodeError:
            return None  # the goal has words where this tool takes a number or the like
        return ToolCall(tool, typed)


def _words(text: str) -> list[str]:
    """Only a sentence's punctuation and quotes come off a word, so `../notes.txt` and `1,500` stay whole."""
    return [word for piece in text.split() if (word := piece.rstrip(".,;:!?").strip("\"'`“”"))]


def _keys(words: Iterable[str]) -> Words:
    """Words as single tokens of a template."""
    return tuple([_MARK.sub("_", word.casefold()) for word in words])


def _signature(call: ToolCall) -> str:
    is_text = {parameter: isinstance(value, str) for parameter, value in sorted(call.arguments.items())}
    return msgspec.json.encode((call.name, is_text)).decode()


def _template(tool: str, parameters: Iterable[str]) -> str:
    slots = [f"{literal(parameter)}={{{slot}}}" for slot, parameter in enumerate(sorted(parameters))]
    return f"{literal(tool)}({', '.join(slots)})"


def _name(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value, order="deterministic").decode()


def _entity(name: str) -> Entity:
    return Entity(name, private(name) if len(name) <= _VALUE_CHARACTERS else PROSE, frozenset([name.casefold()]))
