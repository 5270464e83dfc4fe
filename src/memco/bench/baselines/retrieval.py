"""Plain retrieval: the successes whose goals are most like the task's. It makes no model call."""

from memco.bench.baselines.embedding import Index
from memco.bench.baselines.protocol import Trajectory
from memco.bench.baselines.rendering import render

_SHOWN = 3  # as many trajectories as MemRL shows


class Retrieval:
    def __init__(self) -> None:
        self._entries: list[str] = []
        self._goals = Index()

    def write(self, episode: Trajectory) -> None:
        if episode.won and (entry := render(episode)) not in self._entries:
            self._goals.put(len(self._entries), episode.goal)
            self._entries.append(entry)

    def read(self, goal: str) -> list[str]:
        return [self._entries[key] for key, _ in self._goals.nearest(goal, _SHOWN)]
