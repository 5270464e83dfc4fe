"""JSON values of which nothing can be assumed."""

import json
from contextlib import suppress
from decimal import Decimal
from math import isfinite
from typing import Any

import msgspec

from memco.errors import InputError

Object = dict[str, Any]


def parse(text: str) -> Any:
    """Also takes what Python and JavaScript write beyond the standard: NaN is null, and half an emoji is `?`."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        value = json.loads(text, parse_constant=lambda _: None, parse_float=finite)
        return msgspec.json.decode(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def finite(number: str | Decimal) -> float | None:
    return value if isfinite(value := float(number)) else None


def embedded(value: Any) -> Any:
    """The JSON that a string holds, or else the value as it is."""
    if isinstance(value, str):
        with suppress(ValueError, msgspec.DecodeError):
            return parse(value)
    return value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def as_name(value: Any) -> str:
    """A table's column of whole numbers is written as 7.0 once it has a gap, and people leave spaces round a name."""
    return as_text(int(value) if type(value) is float and value.is_integer() else value).strip()


def first(holder: Object, *keys: str) -> Any:
    """The first of these fields that is not null."""
    for key in keys:
        if (value := holder.get(key)) is not None:
            return value
    return None


def inner(holder: Object, *keys: str) -> Object:
    """The first of these fields that is an object, or an empty one."""
    return next((value for key in keys if isinstance(value := holder.get(key), dict)), {})


def objects(value: Any, what: str) -> list[Object]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(f"{what} must be a list of objects.")
    return value


def at_path(value: Any, path: str) -> Any:
    """What a dotted path names, or None. A key may itself hold dots, and a number picks from a list."""
    if isinstance(value, list):
        value = {str(place): item for place, item in enumerate(value)}
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    dots = (place for place, character in enumerate(path) if character == "." and path[:place] in value)
    found = (at_path(embedded(value[path[:dot]]), path[dot + 1 :]) for dot in dots)
    return next((each for each in found if each is not None), None)
