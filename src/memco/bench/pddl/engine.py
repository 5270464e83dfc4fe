"""Plays a STRIPS problem as text."""

from collections.abc import Iterable, Mapping

from memco.bench.game import Turn
from memco.bench.pddl.matching import Facts, Matcher, Row
from memco.bench.pddl.strips import ROOT_TYPE, Action, Atom, Instance, action_text, written

NOTHING_HAPPENS = "Nothing happens. "


class Engine:
    """An observation is every fact that holds, and each object's declared type as one more fact."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._goal = [atom.text for atom in instance.goal]
        self._types = {
            written((kind, thing.name)) for thing in instance.objects for kind in thing.types if kind != ROOT_TYPE
        }
        facts = Facts(instance)
        self._matchers = [(action, Matcher(action, facts)) for action in instance.domain.actions]
        self.reset()

    @property
    def goal(self) -> str:
        return " ".join(self._goal)

    def reset(self) -> Turn:
        self._facts = Facts(self._instance)
        self._holding = {atom.text for atom in self._instance.init}
        return self._look()

    def step(self, action: str) -> Turn:
        chosen = self._applicable.get(action_text(action))
        if chosen is None:
            return self._turn._replace(observation=NOTHING_HAPPENS + self._turn.observation)
        self._apply(*chosen)
        return self._look()

    def _apply(self, action: Action, arguments: Row) -> None:
        """A fact that is both deleted and added holds afterwards, as PDDL has it."""
        values = {parameter.name: value for parameter, value in zip(action.parameters, arguments, strict=True)}
        deletes, adds = _ground(action.deletes, values), _ground(action.adds, values)
        self._facts.change(deletes, adds)
        self._holding.difference_update(atom.text for atom in deletes)
        self._holding.update(atom.text for atom in adds)

    def _look(self) -> Turn:
        self._applicable: dict[str, tuple[Action, Row]] = {
            written((action.name, *arguments)): (action, arguments)
            for action, matcher in self._matchers
            for arguments in matcher.arguments(self._facts)
        }
        observation = " ".join(sorted(self._holding | self._types))
        met = len(self._holding.intersection(self._goal))
        self._turn: Turn = Turn(
            observation, tuple(sorted(self._applicable)), met == len(self._goal), met / len(self._goal)
        )
        return self._turn


def _ground(atoms: Iterable[Atom], values: Mapping[str, str]) -> list[Atom]:
    return [Atom(atom.predicate, tuple(values.get(term, term) for term in atom.terms)) for atom in atoms]
