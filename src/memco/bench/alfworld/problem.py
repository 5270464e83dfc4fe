"""Read the PDDL problem of an official game: its facts, under the names that a player sees, and its goal."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from memco.bench.alfworld.world import TREATMENTS, Objective, Receptacle, Thing, World
from memco.errors import InputError

_TRAITS = frozenset(
    {"pickupable", "moveable", "cleanable", "heatable", "coolable", "toggleable", "sliceable", "isreceptacleobject"}
    | {"isclean", "ishot", "iscool", "ison", "istoggled", "issliced"}
)
_RELATIONS = (
    *("atlocation", "receptacleatlocation", "objectatlocation", "inreceptacle", "inreceptacleobject"),
    *("receptacletype", "objecttype", "cancontain"),
)
_ARITY = dict.fromkeys((*_TRAITS, "openable"), 1) | dict.fromkeys(_RELATIONS, 2)

_PLACE = """(and (exists (?r - receptacle) (exists (?o - object)
    (and (inreceptacle ?o ?r) (objecttype ?o {kind}type) (receptacletype ?r {target}type)))))"""
_TREAT = """(and (exists (?r - receptacle) (exists (?o - object) (and ({needs} ?o) (objecttype ?o {kind}type)
    (receptacletype ?r {target}type) ({gives} ?o) (inreceptacle ?o ?r)))))"""
_PLACE_TWO = """(and (exists (?r - receptacle) (exists (?o1 - object)
    (and (objecttype ?o1 {kind}type) (receptacletype ?r {target}type) (inreceptacle ?o1 ?r)
    (exists (?o2 - object) (and (not (= ?o1 ?o2))
    (objecttype ?o2 {kind}type) (receptacletype ?r {target}type) (inreceptacle ?o2 ?r)))))))"""
_LOOK = """(and (exists (?ot - object ?r - receptacle ?a - agent ?l - location) (and (objecttype ?ot {target}type)
    (toggleable ?ot) (istoggled ?ot) (receptacleatlocation ?r ?l) (atlocation ?a ?l) (inreceptacle ?ot ?r)))
    (exists (?o - object ?a - agent) (and (objecttype ?o {kind}type) (holds ?a ?o))))"""

_Facts = dict[str, list[list[str]]]


def read_problem(pddl: str) -> tuple[World, Objective]:
    _, _, body = without_comments(pddl).lower().partition("(:init")
    init, found, goal = body.partition("(:goal")
    if not found:
        raise InputError("its problem has no :init or no :goal section")
    return _world(_facts(init)), _objective(goal)


def without_comments(pddl: str) -> str:
    return re.sub(r";.*", "", pddl)


def squeezed(text: str) -> str:
    """The text without white space, to compare files that differ only in layout."""
    return "".join(text.split())


def _facts(init: str) -> _Facts:
    facts: _Facts = defaultdict(list)
    for words in filter(None, map(str.split, init.replace("(", " ").split(")"))):
        predicate = words.pop(0)
        if _ARITY.get(predicate) != len(words):
            raise InputError(f"the initial fact ({' '.join([predicate, *words]):.200}) is not supported")
        facts[predicate].append(words)
    return facts


def _names(facts: _Facts) -> dict[str, str]:
    """Each id's name in play. Ids of one kind are numbered backwards in sorted order."""
    names = {}
    counts: Counter[str] = Counter()
    for entity in sorted({word for rows in facts.values() for row in rows for word in row}, reverse=True):
        stem, placed, _ = entity.partition("_bar_")
        if placed:
            stem += "basin" if "basin" in entity else ""
            counts[stem] += 1
            names[entity] = f"{stem} {counts[stem]}"
        else:
            names[entity] = stem.removesuffix("type")
    return names


def _world(facts: _Facts) -> World:
    names = _names(facts)
    if len(facts["atlocation"]) != 1:
        raise InputError("its problem must place one agent at one location")
    return World(tuple(_receptacles(facts, names)), tuple(_things(facts, names)), names[facts["atlocation"][0][1]])


def _related(pairs: list[list[str]], names: dict[str, str]) -> dict[str, tuple[str, ...]]:
    related: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for first, second in pairs:
        if names[second] not in related[first]:
            related[first] += (names[second],)
    return related


def _receptacles(facts: _Facts, names: dict[str, str]) -> Iterator[Receptacle]:
    locations = _related(facts["receptacleatlocation"], names)
    accepts = _related(facts["cancontain"], names)
    openable = {entity for (entity,) in facts["openable"]}
    for entity, kind in sorted(dict(facts["receptacletype"]).items()):
        if len(locations[entity]) != 1:
            raise InputError(f"{names[entity]} must stand at exactly one location")
        if names[kind] == "sink":
            # The one point on which the official domains differ. No official game has such a receptacle.
            raise InputError("a receptacle of SinkType is not supported")
        yield Receptacle(names[entity], names[kind], locations[entity][0], entity in openable, frozenset(accepts[kind]))


def _things(facts: _Facts, names: dict[str, str]) -> Iterator[Thing]:
    traits = defaultdict(list)
    for trait in _TRAITS:
        for (entity,) in facts[trait]:
            traits[entity].append(trait)
    inside = _related(facts["inreceptacle"], names)
    locations = _related(facts["objectatlocation"], names)
    contents = _related(sorted(pair[::-1] for pair in facts["inreceptacleobject"]), names)
    if strays := {row[1] for row in facts["inreceptacle"]} - {row[0] for row in facts["receptacletype"]}:
        raise InputError(f"{names[min(strays)]} holds something but has no receptacleType")
    for entity, kind in sorted(dict(facts["objecttype"]).items()):
        own = frozenset(traits[entity])
        yield Thing(names[entity], names[kind], own, inside[entity], locations[entity], contents[entity])


def _objective(goal: str) -> Objective:
    kind = re.search(r"objecttype\s+\?o1?\s+(\w+)type", goal)
    target = re.search(r"(?:receptacletype\s+\?r|objecttype\s+\?ot)\s+(\w+)type", goal)
    if kind and target:
        for objective, pddl in _candidates(kind[1], target[1]):
            if squeezed(goal) == squeezed(pddl) + "))":
                return objective
    raise InputError("its goal is none of ALFWorld's six task types")


def _candidates(kind: str, target: str) -> Iterator[tuple[Objective, str]]:
    yield Objective(kind, target), _PLACE.format(kind=kind, target=target)
    yield Objective(kind, target, amount=2), _PLACE_TWO.format(kind=kind, target=target)
    yield Objective(kind, target, lamp=True), _LOOK.format(kind=kind, target=target)
    for verb, treatment in TREATMENTS.items():
        yield Objective(kind, target, verb), _TREAT.format(kind=kind, target=target, **treatment._asdict())
