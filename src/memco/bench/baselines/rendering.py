"""How episodes, lists and entries are written out, and cut to size."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping

from memco.bench.baselines.protocol import Trajectory
from memco.support.advice import count_tokens

_EPISODE = "\nEpisode:\n"  # parts an entry's notes from its trajectory
_GAP = "\n...\n"


def heading(episode: Trajectory) -> str:
    return f"Task: {episode.goal}\nOutcome: {'success' if episode.won else 'failure'}"


def transcript(episode: Trajectory) -> str:
    steps = [f"> {action}\n{observation}" for action, observation, _ in episode.steps]
    # A blank line parts entries, so there is none within one.
    return "\n".join(filter(str.strip, "\n".join([episode.opening, *steps]).splitlines()))


def render(episode: Trajectory) -> str:
    return f"{heading(episode)}\n{transcript(episode)}"


def labelled(fields: Mapping[str, str]) -> str:
    return "\n".join(f"{label}: {text}" for label, text in fields.items() if text)


def numbered(texts: Iterable[str]) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1)) or "(none)"


def annotated(notes: Mapping[str, str], episode: Trajectory) -> str:
    """An entry about an episode. The notes lead, so that they survive a cut."""
    return f"{said}{_EPISODE}{render(episode)}" if (said := labelled(notes)) else render(episode)


def subject(entry: str) -> str:
    """An entry without its notes. Two stores can hold one episode under different notes."""
    return entry.rpartition(_EPISODE)[2]


def cut(text: str, tokens: int) -> str:
    """The longest start of the text that fits, ending with a whole line or else a whole word where it can."""
    if count_tokens(text) <= tokens:
        return text
    start = text[: bisect_right(range(1, len(text)), tokens, key=lambda length: count_tokens(text[:length]))]
    # A break in the first half would throw away too much.
    ends = [end for mark in "\n " if (end := start.rfind(mark)) > len(start) // 2]
    return start[: ends[0]] if ends else start


def abridge(text: str, tokens: int) -> str:
    """Drops the middle of a long text, as an episode's task is at its start and its result at its end."""
    if count_tokens(text) <= tokens:
        return text
    return cut(text, tokens // 2) + _GAP + cut(text[::-1], tokens // 2)[::-1]
