"""PDDL text to a tree, by the grammar of the `pddl` library.

The library's own records are not used: they keep no lines or order, and refuse much that planners accept.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, NamedTuple

from memco.extras import require

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

# What published files do beyond the library's grammar: sections in any order, empty or left out; any requirement,
# since a file is judged by what it uses; `either` in any list; nested `and` in effects; titles that are not names;
# a predicate named `assign`. These lines name the library's rules, so pyproject.toml holds it to one minor version.
_LENIENCY = r"""
%override domain: LPAR DEFINE domain_def (requirements | types | constants | predicates | functions \
    | structure_def)* RPAR
%override problem: LPAR DEFINE problem_def (problem_domain | requirements | objects | init | goal | metric_spec)* RPAR
%override domain_def: LPAR DOMAIN TITLE RPAR
%override problem_def: LPAR PROBLEM TITLE RPAR
%override problem_domain: LPAR DOMAIN_P TITLE RPAR
%override requirements: LPAR REQUIREMENTS REQUIREMENT* RPAR
%override predicates: LPAR PREDICATES atomic_formula_skeleton* RPAR
%override action_def: LPAR ACTION NAME (PARAMETERS action_parameters | PRECONDITION emptyor_pregd \
    | EFFECT emptyor_effect)* RPAR
%override effect: c_effect
%extend c_effect: LPAR AND c_effect* RPAR
%extend p_effect: LPAR assign_op variable term* RPAR -> atomic_formula_term
%override typed_list_name: (NAME | TYPE_SEP type_def)*
%override typed_list_variable: (variable | TYPE_SEP type_def)*
%override primitive_type: NAME
%override variable: VARIABLE
TITLE: /[^\s();]+/
REQUIREMENT: /:[a-z-]+/
VARIABLE: /\?[a-z0-9_-]+/
""".replace("\\\n", "")

# What a keyword beyond STRIPS stands for, in the words of an error.
_FEATURES = {
    keyword: feature
    for feature, keywords in {
        "conditional effects": "when",
        "quantifiers": "forall exists :vars",
        "disjunctions": "or imply",
        "numbers and action costs": ":functions :metric = < <= > >= assign increase decrease scale-up scale-down",
        "derived predicates": ":derived :axiom",
        "durative actions": ":durative-action",
        "processes and events": ":process :event",
        "uncertain effects": "oneof",
        "constraints": ":constraints",
        "task hierarchies": ":task :method :htn",
    }.items()
    for keyword in keywords.split()
}

_WORD = re.compile(r"[^\s()]+|\S")
_BRACKETS = ("(", ")")
_MAX_DEPTH = 1000  # past what can be read, so that the parser is spared only what would be refused anyway


class Fault(Exception):
    """Something wrong at a line. Whoever knows the file's name adds it."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class Node(NamedTuple):
    """A rule of the grammar, without its brackets."""

    rule: str
    line: int
    items: "tuple[Node | str, ...]"

    @property
    def keyword(self) -> str:
        """The word that it starts with, if it starts with one."""
        return self.items[0] if self.items and isinstance(self.items[0], str) else ""

    def parts(self, *rules: str) -> "list[Node]":
        return [item for item in self.items if isinstance(item, Node) and (not rules or item.rule in rules)]

    def words(self) -> Iterator[str]:
        for item in self.items:
            yield from item.words() if isinstance(item, Node) else (item,)


def parse(text: str, start: Literal["domain", "problem"]) -> Node:
    parser = _parser()
    from lark import UnexpectedInput

    _check_depth(text := text.lower())
    try:
        return _node(parser.parse(text, start))
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", None) == "$END":
            cause = f"the file ends before its {start} does. Is a `)` missing?"
            raise Fault(error.line, cause if text.strip() else "the file is empty.") from error
        word = found[0] if (found := _WORD.search(text, error.pos_in_stream or 0)) else ""
        if word.startswith(":") and word in _FEATURES:
            raise unsupported(error.line, word) from error
        raise Fault(error.line, f"syntax error in a PDDL {start}: {word!r:.80} is not expected here.") from error


def _check_depth(text: str) -> None:
    steps = ((mark[0] == "(") - (mark[0] == ")") for mark in re.finditer(r";.*|[()]", text))
    if any(depth > _MAX_DEPTH for depth in accumulate(steps)):
        raise RecursionError


def unsupported(line: int, keyword: str) -> Fault:
    return beyond_strips(line, f"{_FEATURES[keyword]} (`{keyword}`)")


def beyond_strips(line: int, feature: str) -> Fault:
    return Fault(line, f"{feature} are not supported. MemCo plays STRIPS, with or without types.")


@cache
def _parser() -> "Lark":
    require("pddl", "Reading PDDL")
    from lark import Lark
    from pddl.parser import GRAMMAR_FILE

    grammar = GRAMMAR_FILE.read_text(encoding="utf-8") + _LENIENCY
    return Lark(grammar, parser="lalr", start=["domain", "problem"], propagate_positions=True, maybe_placeholders=False)


def _node(tree: "Tree[Token]") -> Node:
    items = (str(child) if isinstance(child, str) else _node(child) for child in tree.children)
    return Node(str(tree.data), getattr(tree.meta, "line", 0), tuple(item for item in items if item not in _BRACKETS))
