"""The readers of calls: `ToolCall`s, and strings such as `Search[words]`. They differ in notation alone.

The readers are here. `wording` takes free text apart, and `replies` takes results apart, through `structure`.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Self

from memco.episodes import Action, Opening, StoredEpisode, ToolCall
from memco.escapes import printable
from memco.reading.forms import UNBOUND, Atom, Entity, Percept, Rule, literal, private
from memco.reading.scripts import ACCENTS

_WRITTEN = re.compile(rf"\s*([^\W\d][\w{ACCENTS}.-]{{0,63}})(\[.*\]|\(.*\))\s*", re.DOTALL)
# Any other key, such as an address, is itself a value.
_PARAMETER = re.compile(rf"[$@-]{{0,2}}[^\W\d][\w{ACCENTS}.\[\]-]{{0,63}}")
_PARAMETERS = 64  # of one call that are learned from: each is looked for in every result


class CallReading:
    """An episode of calls is learned as a conversation, in which a goal has no shape and a percept no entities."""

    def __init__(self) -> None:
        self._actions: dict[Atom, Action | None] = {}

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
        return Percept(offers=None if actions is None else {self.act(action): action for action in actions})

    def goals(self) -> Sequence[Atom]:
        return ()

    def act(self, action: Action) -> Atom:
        call = self.call(action)
        act = self.propose(call, tuple(call.arguments)) if call else Atom("{0}", (_value(str(action)),))
        self._actions[act] = action
        return act

    def write(self, act: Atom) -> Action | None:
        return self._actions.get(act)

    def call(self, action: Action) -> ToolCall | None:
        """None for anything else that the agent says."""
        if isinstance(action, str):
            return None
        named = ((key, arg) for key, arg in action.arguments.items() if _PARAMETER.fullmatch(key))
        return ToolCall(action.name, dict(islice(named, _PARAMETERS)))

    def propose(self, call: ToolCall, parameters: Sequence[str]) -> Atom:
        """A call as it is advised. The parameters for which it has no argument are left open."""
        slots = [f"{literal(parameter)}={{{slot}}}" for slot, parameter in enumerate(parameters)]
        args = [_value(repr(call.arguments[each])) if each in call.arguments else UNBOUND for each in parameters]
        act = Atom(f"{literal(printable(call.name))}({', '.join(slots)})", tuple(args))
        self._actions[act] = call
        return act


class WrittenReading(CallReading):
    """A written call has one parameter, named by the marks around it, so advice is given in the same notation."""

    def call(self, action: Action) -> ToolCall | None:
        if not isinstance(action, str):
            return super().call(action)
        if not (written := _WRITTEN.fullmatch(action)):
            return None
        name, rest = written.groups()
        is_quoted = rest[0] == "(" and rest[1] in "'\"" and rest[-2] == rest[1] and rest.count(rest[1]) == 2
        width = 1 + is_quoted
        return ToolCall(name, {rest[:width] + rest[-width:]: rest[width:-width].strip()})

    def propose(self, call: ToolCall, parameters: Sequence[str]) -> Atom:
        if len(parameters) != 1 or not is_notation(marks := parameters[0]):
            return super().propose(call, parameters)
        width, is_open = len(marks) // 2, marks not in call.arguments
        argument = UNBOUND if is_open else _value(str(call.arguments[marks]))
        act = Atom(f"{call.name}{marks[:width]}{{0}}{marks[width:]}", (argument,))
        self._actions[act] = None if is_open else act.text
        return act


class ToolReader:
    """Reads `ToolCall`s, and takes a string for something said to the user. Its syntax is fixed, so it learns none."""

    name = "tools"

    def study(self, episode: StoredEpisode) -> Iterable[Rule]:
        return ()

    def grammar(self) -> Self:
        return self

    def learn(self, rule: Rule, episodes: int) -> None:
        pass

    def read(self, opening: Opening) -> CallReading:
        return CallReading()


class CallReader(ToolReader):
    """Also reads `name[argument]` and `name(argument)` as calls."""

    name = "calls"

    def read(self, opening: Opening) -> CallReading:
        return WrittenReading()


def is_notation(parameter: str) -> bool:
    """Whether this is the one parameter of a written call."""
    return parameter[0] in "[("


def _value(name: str) -> Entity:
    return Entity(name, private(name), frozenset([name]))
