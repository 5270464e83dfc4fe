"""Imports point one way, and the learner holds no word of a benchmark."""

import ast
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
import pytest

import memco
from memco.bench.alfworld.household import LAYOUTS

SOURCE = Path(memco.__file__).parent
LAYERS = [
    {"errors", "episodes", "digests", "settings", "checks", "files", "escapes", "extras"},
    {"web"},
    {"reading"},
    {"local"},
    {"promotion"},
    {"support", "store"},
    {"memory", "agent", "audit", "team", "conformance", "client", "__init__"},
    {"inspector"},
    {"traces"},
    {"integrations"},
    {"server"},
    {"replay"},
    {"bench"},
    {"cli", "__main__"},
]
LEARNER = ("reading", "local", "promotion", "support")
REQUIRED = {"alembic", "ijson", "msgspec", "platformdirs", "rapidfuzz", "rich", "sqlalchemy", "typer", "urllib3"}
EXTRAS = ("bench.", "inspector.", "integrations.", "server.", "store.postgres.")
BACKWARD = {("team", "client.team")}  # `open` gives a subclass of `Team` for a URL, and imports it only then


@pytest.fixture(scope="module")
def imports():
    """Pairs of importer and imported, however and wherever the import is written. Other packages go by their name."""
    graph = grimp.build_graph("memco", include_external_packages=True, cache_dir=None)
    return {(module, used) for module in graph.modules for used in graph.find_modules_directly_imported_by(module)}


@pytest.fixture(scope="module")
def own(imports):
    return {(inner(module), inner(used)) for module, used in imports if part(used) == "memco"}


@pytest.fixture(scope="module")
def libraries(imports):
    return {(inner(module), used) for module, used in imports if part(used) not in {"memco", *sys.stdlib_module_names}}


def inner(module):
    return module.partition(".")[2] or "__init__"


def part(module, depth=1):
    return ".".join(module.split(".")[:depth])


def layer(module):
    [index] = [index for index, names in enumerate(LAYERS) if part(module) in names]
    return index


def cycle(pairs):
    order = TopologicalSorter()
    for module, used in pairs:
        order.add(used, *{module} - {used})
    try:
        return order.prepare()
    except CycleError as error:
        return " imports ".join(error.args[1])


def test_every_part_has_a_layer():
    parts = {path.stem for path in SOURCE.glob("*.py")} | {path.parent.name for path in SOURCE.glob("*/__init__.py")}
    assert parts == set().union(*LAYERS)


def test_no_module_imports_from_a_higher_layer(own):
    assert {(module, used) for module, used in own if layer(used) > layer(module)} == set()


def test_no_modules_and_no_parts_import_each_other(own):
    assert cycle(own - BACKWARD) is None
    assert cycle((part(module), part(used)) for module, used in own - BACKWARD) is None


def test_advice_and_the_store_know_nothing_of_each_other(own):
    assert {(module, used) for module, used in own if {part(module), part(used)} == {"support", "store"}} == set()


def test_the_learner_and_all_below_it_use_no_library_but_msgspec_and_rapidfuzz(libraries):
    core = {used for module, used in libraries if layer(module) <= layer("support") and part(module) != "store"}
    assert core == {"msgspec", "rapidfuzz"}


def test_only_the_parts_that_name_an_extra_import_an_optional_library(libraries):
    optional = {(module, used) for module, used in libraries if used not in REQUIRED}
    assert {(module, used) for module, used in optional if not f"{module}.".startswith(EXTRAS)} == set()


def test_a_benchmark_is_imported_only_by_the_command_and_the_demo(own):
    benchmarks = {f"bench.{path.parent.name}" for path in SOURCE.glob("bench/*/benchmark.py")}
    users = {part(module, 2) for module, used in own if part(used, 2) in benchmarks - {part(module, 2)}}
    assert users == {"cli.bench", "bench.demo"}


def test_the_learners_strings_hold_no_word_of_a_benchmark():
    words = {"heat", "cool", "clean", "examine", "happens", "shelf", "mug", "fridge", "drawer", *LAYOUTS}
    words |= {"inventory", "focus", "thermometer", "refutes", "lookup", "wikipedia", "unstack", "gripper"}
    words |= {"cookbook", "recipe", "ingredients", "knife", "meal", "door", "north", "coin"}
    for package in LEARNER:
        for path in (SOURCE / package).rglob("*.py"):
            tree = ast.parse(path.read_text(encoding="utf-8"))
            docs = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            strings = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in docs]
            assert not words & set(re.findall(r"[a-z]+", repr(strings).lower())), path
