"""The report as one page that needs nothing else."""

import base64
import gzip
from collections.abc import Sequence

import msgspec
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from memco.bench.findings import Findings
from memco.bench.report import episodes, stores, svg
from memco.bench.report.comparisons import Comparison, distinct_rows
from memco.bench.report.content import Section
from memco.bench.report.sections import KEY

_COMPRESSION = 6  # the highest level takes several times as long to save about one percent


def render(findings: Findings, comparisons: Sequence[Comparison], sections: Sequence[Section]) -> str:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("memco.bench.report"), PackageLoader("memco.web", "")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(svg=svg.render, packed=_packed)
    return environment.get_template("page.html").render(
        title=findings.title,
        key=KEY,
        sections=sections,
        stores=stores.listings(findings.folder, distinct_rows(comparisons)),
        episodes=episodes.tabulate(comparisons) if comparisons else None,
    )


def _packed(data: object) -> str:
    """Base64 holds no markup, so nothing in the data can end the element that it stands in."""
    return base64.b64encode(gzip.compress(msgspec.json.encode(data), _COMPRESSION, mtime=0)).decode()
