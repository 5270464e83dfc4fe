"""Imports point one way, and the learner holds no word of the benchmark."""

import ast
import re
from pathlib import Path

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


def layer(name):
    return next(index for index, names in enumerate(LAYERS) if name in names)


def test_no_module_imports_from_a_higher_layer():
    upward = []
    for path in SOURCE.rglob("*.py"):
        own = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("memco."):
                used = node.module.split(".")[1]
                if layer(used) > layer(own) or {own, used} == {"support", "store"}:
                    upward.append(f"{path.name} imports {node.module}")
    assert upward == []


def test_the_learners_strings_hold_no_word_of_alfworld():
    words = {"heat", "cool", "clean", "examine", "happens", "shelf", "mug", "fridge", "drawer", *LAYOUTS}
    for package in ("reading", "local", "promotion", "support"):
        for path in (SOURCE / package).rglob("*.py"):
            tree = ast.parse(path.read_text(encoding="utf-8"))
            docs = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            strings = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in docs]
            assert not words & set(re.findall(r"[a-z]+", repr(strings).lower())), path
