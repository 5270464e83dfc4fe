"""Where the words of an episode's commands turn up in its observations."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from memco.episodes import Step, StoredEpisode
from memco.reading.scripts import runs_on
from memco.reading.text.lexicon import Lexicon, split
from memco.reading.text.words import EDGE, NAME_WORDS, Words, excerpt, fold, is_word


class Use(NamedTuple):
    """When a command first came up, and whether it was ever listed. Time t is just after the t-th observation."""

    time: int
    listed: bool


@dataclass(slots=True)
class Mention:
    """When a stretch of words was first mentioned, and between which neighbours."""

    time: int
    before: str
    after: str
    ends_phrase: bool = False
    """Whether punctuation has ever followed it, as it does a name in a list or at the end of a sentence."""
    leads_phrase: bool = False
    """Whether it has ever stood before such an ending, as an article or a preposition does."""


def uses(episode: StoredEpisode) -> dict[str, Use]:
    times = dict.fromkeys(episode.opening.actions or (), 0)
    listed = set(times)
    for time, event in enumerate(episode.events):
        if isinstance(event, Step):
            if isinstance(event.action, str):
                times.setdefault(event.action, time)
            for action in event.actions or ():
                if action not in listed:
                    listed.add(action)
                    times.setdefault(action, time + 1)
    return {action: Use(time, action in listed) for action, time in times.items() if action.strip()}


def observations(episode: StoredEpisode) -> list[str]:
    """Less the goal, which an observation may repeat, and whose wording can run like a command's."""
    texts = [episode.opening.observation, *[event.observation for event in episode.events]]
    is_sentence = " " in episode.goal or runs_on(episode.goal)
    return [excerpt(text.replace(episode.goal, EDGE) if is_sentence else text) for text in texts]


def mentions(texts: Iterable[str], vocabulary: set[str], names: Lexicon) -> dict[Words, Mention]:
    """Every stretch of these words that an observation holds."""
    vocabulary = set(filter(is_word, vocabulary))
    found: dict[Words, Mention] = {}
    for time, text in enumerate(texts):
        words = (EDGE, *fold(split(text, names)), EDGE)
        run = 0
        for end, word in enumerate(words, 1):
            run = min(run + 1, NAME_WORDS) if word in vocabulary else 0
            final = run and not is_word(words[end])
            for start in range(end - run, end):
                if (mention := found.get(name := words[start:end])) is None:
                    mention = found[name] = Mention(time, words[start - 1], words[end])
                if final:
                    mention.ends_phrase = True
                    if start < end - 1:
                        found[name[:1]].leads_phrase = True
    return found
