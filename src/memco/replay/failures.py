"""Which calls failed, judged from the log alone, and which of them advice warned of."""

import re
from collections.abc import Collection

from memco.episodes import Step
from memco.errors import InputError
from memco.support.advice import Advice

_VALUE = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"(?!:)|\S*\d\S*""")
_SHOWN = 80  # characters of a result that tell one error from another
_READ = 10 * _SHOWN  # masking values shortens a result, but one of megabytes must not be gone through


class Judge:
    """The pattern is never shown to memory."""

    def __init__(self, pattern: str | None) -> None:
        try:
            self._pattern = None if pattern is None else re.compile(pattern)
        except (re.error, OverflowError) as error:
            raise InputError(f"The pattern for errors is not a regular expression ({error}).") from None

    def failed(self, step: Step) -> bool:
        return step.error or bool(self._pattern and self._pattern.search(step.observation))


def gist(result: str) -> str:
    """The start of a result without its numbers and quoted values, so that like errors are counted together."""
    start = " ".join(result[:_READ].split())
    return (re.sub(r"\d+", "_", start) if start.startswith("{") else _VALUE.sub("_", start))[:_SHOWN]


def naming(tools: Collection[str]) -> re.Pattern[str]:
    """Finds any of these tools by its whole name."""
    names = "|".join(map(re.escape, sorted(tools, key=len, reverse=True)))
    return re.compile(rf"(?<![\w.-])(?:{names})(?![\w-])")


def warned_of(advice: Advice, tools: re.Pattern[str]) -> set[str]:
    """A warning is about the first tool that it names."""
    texts = (entry.record.text for entry in advice.entries if entry.record.kind == "failure")
    return {named[0] for text in texts if (named := tools.search(text))}
