"""Read a domain and a problem into STRIPS records, and refuse what is wrong or beyond STRIPS.

Slips that leave the meaning clear pass, as they do in planners: a constant declared again as an object, an action that
names an object of the problem, a fact whose arguments are not of its predicate's types, another domain's title.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memco.bench.pddl.strips import EQUALS, ROOT_TYPE, Action, Atom, Domain, Instance, Typed, is_variable
from memco.bench.pddl.syntax import Fault, Node, beyond_strips, parse, unsupported
from memco.errors import InputError
from memco.files import read_text

_ATOMS = ("atomic_formula_term", "atomic_formula_name")


class _Literal(NamedTuple):
    atom: Atom
    holds: bool
    line: int


def load(domain: Path, problem: Path) -> Instance:
    return _instance(_domain(domain, _text(domain)), problem, _text(problem))


def _text(path: Path) -> str:
    """Published files name their authors in comments, in any encoding. Elsewhere such a byte is a syntax error."""
    if "\0" in (text := read_text(path, errors="replace")):
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise InputError(f"{path}, {fault}") from fault
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to read.") from error


# Both caches are keyed by the text, so that a changed file is never answered with a stale record.
@cache
def _domain(path: Path, text: str) -> Domain:
    with _blaming(path):
        root = parse(text, "domain")
        _refuse(root.parts("functions", "derived_predicates"))
        types = tuple(kind for section in root.parts("types") for kind in _typed(section))
        constants = _declared(root.parts("constants"), types)
        skeletons = [skeleton for section in root.parts("predicates") for skeleton in section.parts()]
        predicates = tuple(Atom(node.keyword, tuple(term.name for term in _typed(node))) for node in skeletons)
        actions: dict[str, Action] = {}
        for node in root.parts("action_def"):
            action = _action(node, types, predicates)
            if actions.setdefault(action.name, action) != action:
                raise Fault(node.line, f"there are two actions named {action.name}.")
        if not actions:
            raise Fault(root.line, "the domain has no actions.")
        return Domain(types, constants, predicates, tuple(actions.values()))


@cache
def _instance(domain: Domain, path: Path, text: str) -> Instance:
    with _blaming(path):
        root = parse(text, "problem")
        _refuse(root.parts("metric_spec"))
        objects = _merged((*domain.constants, *_declared(root.parts("objects"), domain.types)))
        names = {thing.name for thing in objects}
        init, goal = _section(root, "init"), _section(root, "goal")
        _check_predicates((*init, *goal), domain.predicates)
        _check_objects((*init, *goal), names)
        _check_goal(goal, root.line)
        for action in domain.actions:
            if missing := [name for name in action.names if name not in names]:
                raise Fault(root.line, f"the domain's action {action.name} names {missing[0]}, which is not declared.")
        return Instance(domain, objects, _atoms(init, holds=True), _atoms(goal, holds=True))


def _action(node: Node, types: tuple[Typed, ...], predicates: tuple[Atom, ...]) -> Action:
    name = str(node.items[1])
    parameters = _declared(node.parts("action_parameters"), types)
    variables = {parameter.name for parameter in parameters}
    if len(variables) < len(parameters):
        raise Fault(node.line, f"two parameters of {name} have the same name.")
    before, after = _section(node, "emptyor_pregd"), _section(node, "emptyor_effect")
    _check_predicates((*before, *after), predicates)
    for atom, _, line in (*before, *after):
        if unbound := [term for term in atom.terms if is_variable(term) and term not in variables]:
            raise Fault(line, f"{unbound[0]} is not a parameter of {name}.")
    for atom, _, line in after:
        if atom.predicate == EQUALS:
            raise Fault(line, f"{atom.text} cannot be an effect.")
    needs, forbids = _atoms(before, holds=True), _atoms(before, holds=False)
    return Action(name, parameters, needs, forbids, _atoms(after, holds=True), _atoms(after, holds=False))


def _section(parent: Node, rule: str) -> list[_Literal]:
    return [literal for node in parent.parts(rule) for part in node.parts() for literal in _literals(part)]


def _literals(node: Node) -> list[_Literal]:
    """Flatten a conjunction."""
    if node.rule in _ATOMS:
        predicate, *terms = node.words()
        return [_Literal(Atom(predicate, tuple(terms)), True, node.line)]
    if node.keyword not in ("", "and", "not"):
        raise unsupported(node.line, node.keyword)
    inner = [literal for part in node.parts() for literal in _literals(part)]
    if node.keyword != "not":
        return inner
    if len(inner) != 1:
        raise beyond_strips(node.line, "disjunctions (`not` around `and`)")
    return [inner[0]._replace(holds=not inner[0].holds)]


def _atoms(literals: Iterable[_Literal], *, holds: bool) -> tuple[Atom, ...]:
    return tuple(dict.fromkeys(literal.atom for literal in literals if literal.holds == holds))


def _typed(parent: Node) -> Iterator[Typed]:
    """The names in a list such as `a b - block c`, each with the types that follow it."""
    (names,) = parent.parts("typed_list_name", "typed_list_variable")
    waiting: list[str] = []
    for item in names.items:
        if isinstance(item, Node) and item.rule == "type_def":
            types = tuple(word for word in item.words() if word != "either")
            yield from (Typed(name, types) for name in waiting)
            waiting = []
        elif item != "-":
            waiting.append(item if isinstance(item, str) else item.keyword)
    yield from (Typed(name, (ROOT_TYPE,)) for name in waiting)


def _declared(sections: Iterable[Node], types: tuple[Typed, ...]) -> tuple[Typed, ...]:
    known = {ROOT_TYPE}.union(*({kind.name, *kind.types} for kind in types))
    declared = []
    for section in sections:
        for thing in _typed(section):
            if unknown := [kind for kind in thing.types if kind not in known]:
                raise Fault(section.line, f"{thing.name} has the type {unknown[0]}, which the domain does not declare.")
            declared.append(thing)
    return tuple(declared)


def _merged(things: Iterable[Typed]) -> tuple[Typed, ...]:
    types: dict[str, set[str]] = {}
    for thing in things:
        types.setdefault(thing.name, set()).update(thing.types)
    return tuple(Typed(name, tuple(sorted(kinds - {ROOT_TYPE})) or (ROOT_TYPE,)) for name, kinds in types.items())


def _refuse(sections: list[Node]) -> None:
    if sections:
        raise unsupported(sections[0].line, sections[0].keyword)


def _check_predicates(literals: Iterable[_Literal], predicates: tuple[Atom, ...]) -> None:
    """A misspelt fact would otherwise make a problem unsolvable without a word."""
    arities = {EQUALS: 2} | {atom.predicate: len(atom.terms) for atom in predicates}
    for atom, _, line in literals:
        if atom.predicate not in arities:
            raise Fault(line, f"the domain declares no predicate {atom.predicate}.")
        if len(atom.terms) != (arity := arities[atom.predicate]):
            raise Fault(line, f"{atom.text} has the wrong number of arguments: {atom.predicate} takes {arity}.")


def _check_objects(literals: Iterable[_Literal], names: Collection[str]) -> None:
    for atom, _, line in literals:
        if unknown := [term for term in atom.terms if term not in names]:
            raise Fault(line, f"{atom.text} names {unknown[0]}, which is not declared.")


def _check_goal(goal: list[_Literal], start: int) -> None:
    """A goal is shown and scored as facts that must come to hold."""
    if not goal:
        raise Fault(start, "the problem has no goal facts.")
    for atom, holds, line in goal:
        if not holds or atom.predicate == EQUALS:
            raise beyond_strips(line, "goals with `not` or `=`")
