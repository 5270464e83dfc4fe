"""MemSkill: a bank of short memories, which the model writes span by span with the skills that a controller picks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np

from memco.bench.baselines.embedding import WIDTH, Index, Vector, embed
from memco.bench.baselines.protocol import Trajectory
from memco.bench.baselines.rendering import cut, heading, numbered, transcript
from memco.bench.baselines.replies import Command, commands
from memco.bench.baselines.skills import Skill
from memco.support.advice import count_tokens

# The source's settings.
_SPAN_TOKENS = 512
_NEAREST = 20  # memories, fetched for a span and for a read

STATE_WIDTH = 2 * WIDTH  # a span's embedding, and the mean of its memories'

_EXECUTE = """Part of an episode:
{span}

Related memories:
{memories}

Skills:
{skills}

Apply the skills to this part of the episode, to keep a memory that helps with later tasks. A memory is one sentence \
that makes sense alone. Reply only with a few lines of these forms, or with NOOP:
{forms}"""
_FORMS = {"insert": "INSERT: <new memory>", "update": "UPDATE <number>: <new wording>", "delete": "DELETE <number>"}

Pick = Callable[[Vector], Sequence[Skill]]
"""From the state of a span to the skills to write it with."""


class MemSkill:
    def __init__(self, ask: Callable[[str], str], pick: Pick) -> None:
        self._ask, self._pick = ask, pick
        self.memories: dict[int, str] = {}
        self._index, self._keys = Index(), count()

    def write(self, episode: Trajectory) -> None:
        for span in spans(episode):
            near = [key for key, _ in self._index.nearest(span, _NEAREST)]
            memories = [self.memories[key] for key in near]
            for command in self._execute(span, memories, self._pick(_state(span, memories))):
                self._apply(command, near)

    def read(self, goal: str) -> list[str]:
        return [self.memories[key] for key, _ in self._index.nearest(goal, _NEAREST)]

    def _execute(self, span: str, memories: Sequence[str], skills: Sequence[Skill]) -> list[Command]:
        """Only the operations of the picked skills are allowed, or the controller's choice would not matter."""
        picked = {skill.operation for skill in skills}
        if not (allowed := [verb for verb in _FORMS if verb in picked and (memories or verb == "insert")]):
            return []
        prompt = _EXECUTE.format(
            span=span,
            memories=numbered(memories),
            skills="\n".join(f"- {skill.instruction}" for skill in skills),
            forms="\n".join(_FORMS[verb] for verb in allowed),
        )
        said = commands(self._ask(prompt), ("insert",), ("update", "delete"), len(memories))
        return [command for command in said if command.verb in allowed]

    def _apply(self, command: Command, near: Sequence[int]) -> None:
        key = next(self._keys) if command.verb == "insert" else near[command.target]
        if command.verb != "insert" and key not in self.memories:
            return  # the same reply deleted it
        if command.verb == "delete":
            del self.memories[key]
            self._index.remove(key)
        elif command.text and command.text not in self.memories.values():
            self.memories[key] = command.text
            self._index.put(key, command.text)


def spans(episode: Trajectory) -> Iterator[str]:
    """Each span opens with the task and the outcome, without which its steps cannot be judged."""
    head, rest = cut(heading(episode), _SPAN_TOKENS // 2), transcript(episode)
    while rest:
        part = cut(rest, _SPAN_TOKENS - count_tokens(head) - 1)
        yield f"{head}\n{part}"
        rest = rest[len(part) :].lstrip()


def _state(span: str, memories: Sequence[str]) -> Vector:
    recalled = np.mean([embed(memory) for memory in memories], axis=0) if memories else np.zeros(WIDTH)
    return np.concatenate([embed(span), recalled])
