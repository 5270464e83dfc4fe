"""Forms of commands, such as `Search[{}]` or `move {} to {}`, for games that list no actions or too many."""

import random
import re
from collections.abc import Iterable, Sequence
from functools import cache

SLOT = "{}"
_WORD = re.compile(r"\w+")
_LONGEST_GUESS = 3  # words; few names have more


def spelled(command: str, forms: Sequence[str]) -> str | None:
    """The command as its form spells it, or None if it has no form."""
    form, arguments = _match(command, forms)
    return _filled(form, arguments) if form else None


def arguments_in(commands: Iterable[str], forms: Sequence[str]) -> list[str]:
    """A command that can be parted in two ways, such as `move door to hall to box`, tells nothing."""
    found: set[str] = set()
    for form, arguments in (_match(command, forms) for command in commands):
        if not any(between in argument for between in form.split(SLOT)[1:-1] for argument in arguments):
            found.update(arguments)
    return sorted(found)


def named_in(text: str, forms: Sequence[str]) -> list[str]:
    """The forms whose first word is in the text."""
    words = set(_WORD.findall(text))
    return [form for form in forms if words.intersection(_WORD.findall(form)[:1])]


def at_random(forms: Sequence[str], goal: str, rng: random.Random) -> str:
    """Any form, with a few neighbouring words of the goal in each slot."""
    form, words = rng.choice(forms), _WORD.findall(goal) or [""]
    starts = [rng.randrange(len(words)) for _ in range(form.count(SLOT))]
    return _filled(form, [" ".join(words[start : start + rng.randint(1, _LONGEST_GUESS)]) for start in starts])


def _filled(form: str, arguments: Sequence[str]) -> str:
    return "".join(piece + argument for piece, argument in zip(form.split(SLOT), [*arguments, ""], strict=True))


def _match(command: str, forms: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    for form, pattern in _patterns(tuple(forms)):
        if match := pattern.fullmatch(command):
            return form, match.groups()
    return "", ()


@cache
def _patterns(forms: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    """The form that says most comes first, so that `go to hall` is not read as `go {}`."""
    ordered = sorted(forms, key=lambda form: -len(form.replace(SLOT, "")))
    return [(form, re.compile("(.+?)".join(map(re.escape, form.split(SLOT))), re.IGNORECASE)) for form in ordered]
