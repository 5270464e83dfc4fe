"""A-Mem: a note for each episode, which the model describes, links to its neighbours, and later describes anew."""

import re
from dataclasses import dataclass, field

from memco.bench.baselines.embedding import Index
from memco.bench.baselines.protocol import Kit, Trajectory
from memco.bench.baselines.rendering import annotated, heading, labelled, numbered, render, transcript
from memco.bench.baselines.replies import commands, numbers, prose

# The source's settings.
_NEIGHBOURS = 5  # that a new note may link to and rewrite
_SHOWN = 10  # before links are followed

_LINK = re.compile(r"^[\W\d]*links?\b(.*)", re.IGNORECASE | re.MULTILINE)  # any number on such a line is a link

_DESCRIBE = """{episode}

Describe the episode above so that it can be found and used later. Reply with exactly these three lines:
KEYWORDS: <the main things and actions, separated by commas>
CONTEXT: <one sentence on what the task was, how it went and why>
TAGS: <a few broad categories, separated by commas>"""
_EVOLVE = """Earlier notes:
{neighbours}

New note:
{note}

Link the new note to the earlier notes that would help with the same kind of task. If it sheds new light on an earlier \
note, rewrite that note's context or tags. Reply only with lines of these forms, or with NONE:
LINK: <numbers of earlier notes>
CONTEXT <number>: <new sentence>
TAGS <number>: <new tags>"""


@dataclass
class Note:
    episode: Trajectory
    fields: dict[str, str]
    """Keywords, context and tags, under the names by which the model gives them."""
    links: list[int] = field(default_factory=list)

    def described(self) -> dict[str, str]:
        return {name.capitalize(): text for name, text in self.fields.items()}

    def summary(self) -> str:
        return f"{heading(self.episode)}\n{labelled(self.described())}".strip()

    def searchable(self) -> str:
        # The embedding reads only the start of a long text, so the transcript goes last.
        return f"{self.summary()}\n{transcript(self.episode)}"


class AMem:
    def __init__(self, kit: Kit) -> None:
        self._ask = kit.ask
        self.notes: list[Note] = []
        self._index = Index()

    def write(self, episode: Trajectory) -> None:
        note = Note(episode, self._describe(episode))
        if near := [key for key, _ in self._index.nearest(note.searchable(), _NEIGHBOURS)]:
            self._evolve(note, near)
        self._index.put(len(self.notes), note.searchable())
        self.notes.append(note)

    def read(self, goal: str) -> list[str]:
        keys = [each for key, _ in self._index.nearest(goal, _SHOWN) for each in (key, *self.notes[key].links)]
        return [annotated(self.notes[key].described(), self.notes[key].episode) for key in dict.fromkeys(keys)]

    def _describe(self, episode: Trajectory) -> dict[str, str]:
        names = ("keywords", "context", "tags")
        said = commands(self._ask(_DESCRIBE.format(episode=render(episode))), plain=names)
        return {name: prose(", ".join(each.text for each in said if each.verb == name)) for name in names}

    def _evolve(self, note: Note, near: list[int]) -> None:
        neighbours = numbered(self.notes[key].summary() for key in near)
        reply = self._ask(_EVOLVE.format(neighbours=neighbours, note=note.summary()))
        links = " ".join(_LINK.findall(reply))
        note.links = [near[number - 1] for number in numbers(links, len(near))]
        for name, text, target in commands(reply, numbered=("context", "tags"), listed=len(near)):
            if text:
                self.notes[near[target]].fields[name] = text
                self._index.put(near[target], self.notes[near[target]].searchable())
