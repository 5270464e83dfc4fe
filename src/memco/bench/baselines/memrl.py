"""MemRL: memories are found by similarity, and ranked also by a value that they earn when they are shown."""

from dataclasses import dataclass

import numpy as np

from memco.bench.baselines.embedding import Index, Vector
from memco.bench.baselines.protocol import Kit, Trajectory
from memco.bench.baselines.rendering import annotated, render
from memco.bench.baselines.replies import prose

# The source's settings.
_SAME_BUCKET = 0.9  # tasks this similar share a bucket
_BUCKETS = 5  # searched for a read
_RELEVANT = 0.5  # a bucket that is less similar is not read
_SHOWN = 3
_CLIP = 3.0  # standard deviations; one outlier must not decide the ranking
_LEARNING_RATE = 0.3

_FLAT = 1e-9  # a spread this small is rounding error, which z-scores would blow up

_SCRIPT = """{episode}

The episode above succeeded. Write a script of 3 to 5 numbered steps that would solve tasks of this kind. \
Keep each step to one short line. Reply with the steps only."""
_REFLECTION = """{episode}

The episode above failed. In two or three sentences, say what went wrong and what to do instead next time."""


@dataclass
class Memory:
    entry: str
    won: bool
    value: float = 0.0


class MemRL:
    def __init__(self, kit: Kit) -> None:
        self._ask = kit.ask
        self.buckets: list[list[Memory]] = []
        self._goals = Index()

    def write(self, episode: Trajectory) -> None:
        reward = 1.0 if episode.won else -1.0
        for memory in self._best(episode.goal):
            memory.value += _LEARNING_RATE * (reward - memory.value)
        self._bucket(episode.goal).append(Memory(self._entry(episode), episode.won))

    def read(self, goal: str) -> list[str]:
        return [memory.entry for memory in sorted(self._best(goal), key=lambda memory: not memory.won)]

    def _entry(self, episode: Trajectory) -> str:
        label, prompt = ("A success to follow", _SCRIPT) if episode.won else ("A failure to avoid", _REFLECTION)
        return annotated({label: prose(self._ask(prompt.format(episode=render(episode))))}, episode)

    def _bucket(self, goal: str) -> list[Memory]:
        if same := self._goals.nearest(goal, 1, at_least=_SAME_BUCKET):
            return self.buckets[same[0].key]
        self._goals.put(len(self.buckets), goal)
        self.buckets.append([])
        return self.buckets[-1]

    def _best(self, goal: str) -> list[Memory]:
        near = self._goals.nearest(goal, _BUCKETS, at_least=_RELEVANT)
        if not (memories := [memory for key, _ in near for memory in self.buckets[key]]):
            return []
        similarities = [similarity for key, similarity in near for _ in self.buckets[key]]
        scores = (_z_scores(similarities) + _z_scores([memory.value for memory in memories])) / 2
        ranked = sorted(range(len(memories)), key=lambda at: (-scores[at], not memories[at].won))
        return [memories[at] for at in ranked[:_SHOWN]]


def _z_scores(values: list[float]) -> Vector:
    array: Vector = np.array(values)
    if (spread := float(array.std())) < _FLAT:
        return np.zeros(len(values))
    return np.clip((array - float(array.mean())) / spread, -_CLIP, _CLIP)
