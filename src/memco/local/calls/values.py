"""Arguments as text, so that the 42 of a call is the `42` of a sentence, and back again."""

import re
from typing import Any

import msgspec

STRING, NUMBER, FLAG, SERIES, OTHER = "string", "number", "flag", "series", "other"
"""The types of an argument. `SERIES` is a list of strings or numbers."""

_NUMBER = re.compile(r"[$€£¥]?(-?(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,18})?)%?")


def type_of(value: Any) -> str:
    if isinstance(value, list):
        return SERIES if value and all(type(item) in (str, int, float) for item in value) else OTHER
    return {str: STRING, int: NUMBER, float: NUMBER, bool: FLAG}.get(type(value), OTHER)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return as_text(value[0]) if type_of(value) == SERIES and len(value) == 1 else as_json(value)


def as_json(value: Any) -> str:
    return msgspec.json.encode(value, order="deterministic").decode()


def cast(value: Any, wanted: str) -> Any:
    """A value as an argument of this type, or None if it cannot be one."""
    if (given := type_of(value)) == wanted:
        return value
    if OTHER in (given, wanted) or FLAG in (given, wanted):
        return None
    if wanted == SERIES:
        return [value]
    if given == SERIES and len(value) > 1:
        return None
    text = as_text(value)
    if wanted == STRING:
        return text
    if not (number := _NUMBER.fullmatch(text)):
        return None
    return (float if "." in number[1] else int)(number[1].replace(",", ""))
