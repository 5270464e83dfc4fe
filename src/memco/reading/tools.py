"""The reader of tool calls. A call's template is its tool and parameter names; every value is private."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from memco.episodes import Action, Opening, StoredEpisode, ToolCall
from memco.reading.forms import PROSE, UNBOUND, Atom, Entity, Percept, Rule, literal, private
from memco.reading.text.templates import Templates, goal_atom, shapes
from memco.reading.text.words import fold, goal_words, parts

_GOAL, _CALL = "goal", "call"
_VALUE_CHARACTERS = 80  # a longer value is a message, not the name of something


class ToolReader:
    name = "tools"

    def study(self, episode: StoredEpisode) -> Iterable[Rule]:
        calls = [_as_call(step.action) for step in episode.steps]
        values = {fold(goal_words(_name(value))) for call in calls for value in call.arguments.values()}
        goals = [Rule(_GOAL, shape) for shape in shapes(fold(goal_words(episode.goal)), values.__contains__)]
        return goals + [Rule(_CALL, signature) for signature in sorted(set(map(_signature, calls)))]

    def grammar(self) -> "ToolGrammar":
        return ToolGrammar()


class ToolGrammar:
    def __init__(self) -> None:
        self.goals = Templates()
        self.calls: dict[str, tuple[str, dict[str, bool]]] = {}

    def learn(self, rule: Rule, episodes: int) -> None:
        if rule.category == _GOAL:
            self.goals.add(rule.text, episodes)
        else:
            tool, is_text = msgspec.json.decode(rule.text, type=tuple[str, dict[str, bool]])
            _, known = self.calls.setdefault(_template(tool, is_text), (tool, is_text))
            known.update({parameter: True for parameter, text in is_text.items() if text})

    def read(self, opening: Opening) -> "ToolReading":
        return ToolReading(self, opening)


class ToolReading:
    def __init__(self, grammar: ToolGrammar, opening: Opening) -> None:
        self._grammar = grammar
        self._goal = goal_words(opening.goal)

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
        """Results are not read, so values come from the goal alone."""
        return Percept()

    def goals(self) -> list[Atom]:
        matches = self._grammar.goals.match(fold(self._goal))
        return [
            goal_atom(match.template, [_entity(" ".join(self._goal[start:end])) for start, end in match.spans])
            for match in sorted(matches, key=lambda match: (-match.episodes, match))
        ]

    def act(self, action: Action) -> Atom:
        call = _as_call(action)
        args = tuple(_entity(_name(call.arguments[parameter])) for parameter in sorted(call.arguments))
        return Atom(_template(call.name, call.arguments), args)

    def write(self, act: Atom) -> Action | None:
        tool, is_text = self._grammar.calls[act.template]
        arguments = {
            parameter: arg.name if text or not _is_json(arg.name) else msgspec.json.decode(arg.name)
            for (parameter, text), arg in zip(is_text.items(), act.args, strict=True)
            if arg != UNBOUND
        }
        return ToolCall(tool, arguments) if tool else None


def _as_call(action: Action) -> ToolCall:
    """Among tool calls, a string is something that the agent said."""
    return action if isinstance(action, ToolCall) else ToolCall("", {"text": action})


def _signature(call: ToolCall) -> str:
    is_text = {parameter: isinstance(value, str) for parameter, value in sorted(call.arguments.items())}
    return msgspec.json.encode((call.name, is_text)).decode()


def _template(tool: str, parameters: Iterable[str]) -> str:
    slots = [f"{literal(parameter)}={{{slot}}}" for slot, parameter in enumerate(sorted(parameters))]
    return f"{literal(tool)}({', '.join(slots)})"


def _name(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value, order="deterministic").decode()


def _is_json(name: str) -> bool:
    try:
        msgspec.json.decode(name)
    except msgspec.DecodeError:
        return False
    return True


def _entity(name: str) -> Entity:
    kind = private(name) if len(name) <= _VALUE_CHARACTERS else PROSE
    return Entity(name, kind, frozenset(parts(fold(goal_words(name)))))
