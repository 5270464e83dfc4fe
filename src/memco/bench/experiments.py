"""Reads an experiment: a TOML file of defaults, and of cases that depart from them."""

import tomllib
from collections.abc import Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from memco.bench.cases import Case
from memco.bench.choices import BUDGETS
from memco.errors import InputError
from memco.files import read_text

Table = dict[str, Any]

SHIPPED = Path(__file__).parent / "shipped"
MAX_CASES = 1000  # with each point of a curve as one: they would run for days
MAX_LINE = 10_000  # characters: the parser's time grows with the square of a dotted key's length
_PASTED = set("\xa0\u2018\u2019\u201c\u201d")  # what web pages and word processors put for spaces and quotes
_SWEPT = ("steps", "demonstrations", "unreliable", "after_change")  # a list of these makes a curve
_BY_BENCHMARK = ("splits", "steps", "train_steps")  # a table of these has a value for each benchmark
_OTHER = "other"  # the key for those that it does not name


class Experiment(NamedTuple):
    title: str
    cases: list[Case]
    left_out: list[str]
    """The cases that need a model, when none was named."""


class _Outline(msgspec.Struct):
    case: list[Table]
    title: str = ""


def single(benchmark: str, given: Table) -> Experiment:
    case = _case(_usual(benchmark) | given)
    case.check()
    return Experiment("", [case], [])


def load(name: str, benchmark: str, given: Table, only: Sequence[str]) -> Experiment:
    """`given` replaces the file's defaults, but not what a case says for itself. `only` names cases or groups."""
    known = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = known.get(name, Path(name))
    tables = _parsed(read_text(path, f"Name a file, or one of {list(known)}."), path)
    try:
        outline = msgspec.convert(tables, _Outline)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}.") from error
    tables = _usual(benchmark) | _for(benchmark, tables, path)
    defaults = _merged({key: value for key, value in tables.items() if key not in _Outline.__struct_fields__}, given)
    cases: list[Case] = []
    for number, table in enumerate(outline.case, 1):
        try:
            cases += _sweep(_merged(defaults, _for(benchmark, table, path)), cases)
        except InputError as error:
            named = f" ({table['name']!r})" if table.get("name") else ""
            raise InputError(f"{path}, case {number}{named} or the defaults: {error}") from error
    names = list(dict.fromkeys(name for case in cases for name in (case.group, case.name) if name))
    if unknown := [name for name in only if name not in names]:
        raise InputError(f"{path} has no case or group {unknown[0]!r}. It has {names}.")
    chosen = [case for case in cases if not only or case.name in only or case.group in only]
    if not (runnable := [case for case in chosen if case.has_model or not case.needs_model]):
        raise InputError(f"{path} has no case to run{' without --policy MODEL' if chosen else ''}.")
    left_out = dict.fromkeys(case.name for case in chosen if case not in runnable)
    return Experiment(outline.title, runnable, list(left_out))


def _parsed(text: str, path: Path) -> Table:
    if max(map(len, text.split("\n"))) > MAX_LINE:
        raise InputError(f"{path} has a line of more than {MAX_LINE:,} characters.")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        hint = " TOML takes no curly quotes or no-break spaces outside strings." * bool(_PASTED & set(text))
        raise InputError(f"{path}: {error}.{hint}") from error
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None


def _usual(benchmark: str) -> Table:
    return {"steps": BUDGETS[benchmark]} if benchmark in BUDGETS else {}


def _for(benchmark: str, table: Table, path: Path) -> Table:
    choices = {key: table[key] for key in _BY_BENCHMARK if isinstance(table.get(key), dict)}
    for key, values in choices.items():
        if benchmark not in values and _OTHER not in values:
            raise InputError(f"{path} has no {key} for {benchmark}. It has them for {list(values)}.")
    return table | {key: values.get(benchmark, values.get(_OTHER)) for key, values in choices.items()}


def _merged(defaults: Table, own: Table) -> Table:
    tables = [key for key in own if isinstance(own[key], dict) and isinstance(defaults.get(key), dict)]
    return defaults | own | {key: _merged(defaults[key], own[key]) for key in tables}


def _sweep(table: Table, earlier: Sequence[Case]) -> list[Case]:
    swept = [key for key in _SWEPT if isinstance(table.get(key), list) and table[key]]
    if len(earlier) + prod(len(table[key]) for key in swept) > MAX_CASES:
        raise InputError(f"An experiment has at most {MAX_CASES:,} cases, and each point of a curve is one.")
    cases = [_case(table | dict(zip(swept, values, strict=True))) for values in product(*map(table.__getitem__, swept))]
    for case in cases:
        if not case.name or any((case.group, case.name) == (other.group, other.name) for other in earlier):
            raise InputError("Each case needs a `name` that no other in its group has.")
        if case.has_model or not case.needs_model:
            case.check()
    return cases


def _case(table: Table) -> Case:
    try:
        return msgspec.convert(table, Case)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}.") from error
