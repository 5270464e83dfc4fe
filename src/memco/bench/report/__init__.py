"""A finished run as one HTML page, and its tables as Markdown.

`comparisons` works out the figures. `sections` makes `content` of them through `tables`, `plots` and `paper`, and
`page` and `markdown` write that out.
"""

from pathlib import Path
from typing import NamedTuple

from memco.bench.findings import Findings
from memco.bench.report import markdown, page, sections
from memco.bench.report.comparisons import compare

_UNTITLED = "Benchmark run"


class Written(NamedTuple):
    html: Path
    markdown: Path
    summary: str
    """The tables that compare the cases, as Markdown."""


def write(findings: Findings, folder: Path | None = None) -> Written:
    """Write report.html and report.md, by default into the run's own folder."""
    findings = findings._replace(title=findings.title or _UNTITLED)
    folder = folder or findings.folder
    folder.mkdir(parents=True, exist_ok=True)
    comparisons = compare(findings.outcomes)
    results = sections.results(comparisons)
    everything = [*results, *sections.appendices(comparisons)]
    written = Written(folder / "report.html", folder / "report.md", markdown.render(findings.title, results))
    _save(written.html, page.render(findings, comparisons, everything))
    _save(written.markdown, markdown.render(findings.title, everything))
    return written


def _save(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
