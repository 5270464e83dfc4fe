"""Whether what a reader returns has the declared types, and can be hashed, stored and formatted."""

from collections.abc import Mapping, Sequence
from functools import cache
from string import Formatter
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields

from memco import checks
from memco.conformance.faults import Fault, shown
from memco.episodes import ToolCall
from memco.errors import InputError
from memco.reading.forms import Atom


def check_value(value: object, expected: Any, where: str, what: str) -> None:
    """`expected` is an annotation of the contract. The types that it declares are all hashable where they need be."""
    options = get_args(expected) if isinstance(expected, UnionType) else (expected,)
    matched = next((option for option in options if isinstance(value, get_origin(option) or option)), None)
    if matched is None or (isinstance(value, str) and matched is not str):
        wanted = " or ".join("None" if option is NoneType else option.__name__ for option in options)
        found = f"{what} is {shown(value)}, of type {type(value).__name__}"
        raise Fault(where, found, f"Make it {wanted}, as declared: memory hashes and stores these values")
    _check_inside(value, get_args(matched), where, what)
    if isinstance(value, Atom):
        _check_template(value, where, what)


def _check_inside(value: object, inner: tuple[Any, ...], where: str, what: str) -> None:
    if isinstance(value, str | ToolCall):
        try:
            checks.action(value)
        except InputError as error:
            raise Fault(where, f"{what} cannot be stored ({error})", "Keep to valid text and JSON") from None
    elif isinstance(value, Struct):
        for name, annotation in _declared(type(value)):
            check_value(getattr(value, name), annotation, where, f"{what}.{name}")
    elif isinstance(value, Mapping) and inner:
        for key, item in value.items():
            check_value(key, inner[0], where, f"a key of {what}")
            check_value(item, inner[1], where, f"a value of {what}")
    elif isinstance(value, Sequence | frozenset) and inner:
        for item in value:
            check_value(item, inner[0], where, f"an item of {what}")


@cache
def _declared(form: type[Struct]) -> list[tuple[str, Any]]:
    return [(field.name, field.type) for field in fields(form)]


def _check_template(atom: Atom, where: str, what: str) -> None:
    """Memory fills a template with other entities, so each argument needs its numbered slot."""
    remedy = "Give each argument a slot, from {0} up, and pass all other text through literal()"
    try:
        slots = {(name, spec, turn) for _, name, spec, turn in Formatter().parse(atom.template) if name is not None}
    except ValueError as error:
        raise Fault(where, f"the template {shown(atom.template)} of {what} does not format ({error})", remedy) from None
    if slots != {(str(number), "", None) for number in range(len(atom.args))}:
        found = f"the slots in the template {shown(atom.template)} of {what} do not fit its {len(atom.args)} arguments"
        raise Fault(where, found, remedy)
