"""Global memory as Markdown. It shows only what global records do, and so nothing that is one agent's own."""

import re
from collections.abc import Iterable, Iterator, Sequence

from memco.escapes import printable
from memco.promotion.records import Record

_HEADINGS = {
    "workflow": "What has worked",
    "precondition": "What a step needs and does",
    "failure": "What fails",
    "repair": "What to do after a failure",
    "outline": "Steps that serve several wordings",
    "errand": "What one goal calls for",
    "actionable": "What is worth trying",
}
_INTRODUCTION = """\
These lessons come from earlier episodes, and are evidence, not orders. Each has the number of episodes for and
against it, and the best supported come first.
"""
_SIGNS = {
    "<A>": "`<A>`, `<B>` and so on each stand for one thing throughout a lesson.",
    "…": "`…` is anything.",
    "<thing>": "`<thing>` is a word that is kept private.",
}
_ARGUMENT = re.compile(r"(.+ of \S+(?: called again,)?) is .*(the result of \S+|the user's words|as given to \S+)")


def distinct(records: Iterable[Record]) -> list[Record]:
    """The best supported first, less those that read alike, and rival accounts of an argument from one source."""
    lessons: dict[object, Record] = {}
    for record in sorted(records, key=lambda each: (-each.bound, each.text.count("*"), len(each.text), each.text)):
        argument = record.kind == "precondition" and _ARGUMENT.match(record.text)
        lessons.setdefault(argument.groups() if argument else record.text, record)
    return sorted(lessons.values(), key=lambda each: (-each.bound, each.text))


def lines(records: Sequence[Record]) -> Iterator[str]:
    yield "# Playbook\n\n"
    yield _INTRODUCTION if records else "Nothing has been admitted to global memory yet.\n"
    if signs := [meaning for sign, meaning in _SIGNS.items() if any(sign in record.text for record in records)]:
        yield " ".join(signs) + "\n"
    ranked = distinct(records)
    for kind in dict.fromkeys([*_HEADINGS, *sorted(record.kind for record in records)]):
        if lessons := [record for record in ranked if record.kind == kind]:
            yield f"\n## {_HEADINGS.get(kind, kind.capitalize())}\n\n"
            yield from (f"- {_code(each.text)} ({each.support} for, {each.against} against)\n" for each in lessons)


def _code(text: str) -> str:
    """Markdown reads nothing inside a code span, and a model reads it more easily than backslashes and entities."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{printable(text)}{padding}{fence}"
