"""The tables as Markdown."""

import html
import re
from collections.abc import Iterable, Iterator

from memco.bench.report.content import Entry, Section, Table, one_line
from memco.bench.report.sections import KEY

# An underscore inside a word is not markup, and the names of splits are easier to read without a backslash.
_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")


def render(title: str, sections: Iterable[Section]) -> str:
    paragraphs = [f"# {escape(title)}", KEY, *(paragraph for section in sections for paragraph in _section(section))]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", html.escape(one_line(text), quote=False))


def _section(section: Section) -> Iterator[str]:
    yield f"## {escape(section.heading)}"
    yield escape(section.introduction)
    for block in section.blocks:
        yield f"### {escape(block.heading)}"
        yield _table(block.table)
        yield escape(" ".join(block.notes))


def _table(table: Table) -> str:
    lines = [
        [escape(column.heading) for column in table.columns],
        ["--:" if column.numeric else "---" for column in table.columns],
        *([_entry(entry) for entry in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _entry(entry: Entry) -> str:
    text = f"**{escape(entry.text)}**" if entry.strong else escape(entry.text)
    return f"{text} ({escape('; '.join(entry.notes))})" if entry.notes else text
