"""The episodes that clients have begun and not finished."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from memco.agent import Episode
from memco.errors import InputError

MAX_OPEN = 100
"""Episodes that one agent may have open. More means that its model never finishes them."""
IDLE_HOURS = 12
"""An episode left alone for this long is dropped. It outlasts a working day's pause, and bounds a server's memory."""


def too_many(longest_idle: str) -> InputError:
    return InputError(
        f"{MAX_OPEN} episodes are open, which is the limit. Call finish on one that is over, with success null "
        f"if the outcome is unknown. The longest idle is {longest_idle}."
    )


def no_such_episode() -> InputError:
    return InputError(
        f"No open episode has that id: it was finished, was idle for {IDLE_HOURS} hours, or was begun before "
        "this server started. Use the id that begin returned, or call begin again."
    )


class OpenEpisodes:
    """An agent can reach only its own. Use it from one event loop."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, str], tuple[Episode, float]] = {}
        """By agent and id, with the time of last use, the longest idle first."""

    def add(self, agent: str, episode: Episode) -> None:
        self._drop_idle()
        if len(ids := [id for owner, id in self._open if owner == agent]) >= MAX_OPEN:
            raise too_many(ids[0])
        self._keep(agent, episode)

    def get(self, agent: str, id: str) -> Episode:
        self._keep(agent, episode := self._take(agent, id))
        return episode

    @contextmanager
    def recording(self, agent: str, id: str) -> Iterator[Episode]:
        """Events are added within the block, which must not await."""
        yield self.get(agent, id)

    @contextmanager
    def closing(self, agent: str, id: str) -> Iterator[Episode]:
        """Nothing can be recorded in the episode meanwhile, and it stays open if the block fails."""
        episode = self._take(agent, id)
        try:
            yield episode
        except BaseException:
            self._keep(agent, episode)
            raise

    def _keep(self, agent: str, episode: Episode) -> None:
        self._open[agent, episode.id] = episode, monotonic()

    def _take(self, agent: str, id: str) -> Episode:
        self._drop_idle()
        if (agent, id) not in self._open:
            raise no_such_episode()
        return self._open.pop((agent, id))[0]

    def _drop_idle(self) -> None:
        cutoff = monotonic() - IDLE_HOURS * 3600
        while self._open and self._open[oldest := next(iter(self._open))][1] < cutoff:
            del self._open[oldest]
