"""An agent's handle on memory, and an episode in progress."""

import asyncio
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from uuid import uuid4

from msgspec.structs import replace

from memco import checks
from memco.episodes import Action, Event, Opening, Receipt, Step, StoredEpisode, ToolCall
from memco.errors import InputError
from memco.memory import TOOLS, Memory, command_reader
from memco.reading.forms import Reader
from memco.support.advice import Advice
from memco.support.calls.guide import CallGuide
from memco.support.guide import Guide


@dataclass(frozen=True)
class Agent:
    """Its own local memory and the global one. Get one from `team.agent`."""

    name: str
    reader: Reader | None
    _memory: Memory = field(repr=False)

    def episode(
        self,
        goal: str,
        observation: str = "",
        *,
        actions: Iterable[str] | None = None,
        tools: Iterable[str] | None = None,
        id: str | None = None,
        at: datetime | None = None,
    ) -> "Episode":
        """Begin an episode. It sees everything finished before now, and leaves nothing unless it is finished."""
        return Episode(
            self,
            checks.opening(goal, observation, actions, tools),
            uuid4().hex if id is None else checks.name(id, "id"),
            datetime.now(UTC) if at is None else checks.moment(at),
        )

    async def aepisode(
        self,
        goal: str,
        observation: str = "",
        *,
        actions: Iterable[str] | None = None,
        tools: Iterable[str] | None = None,
        id: str | None = None,
        at: datetime | None = None,
    ) -> "Episode":
        return await asyncio.to_thread(self.episode, goal, observation, actions=actions, tools=tools, id=id, at=at)


class Episode:
    """One attempt at a goal. Use it from one thread or task at a time."""

    def __init__(self, agent: Agent, opening: Opening, id: str, at: datetime) -> None:
        self.id, self._agent, self._opening, self._at = id, agent, opening, at
        self._memory = agent._memory
        self._events: list[Event] = []
        self._size, self._finished = 0, False
        self._turn = threading.Lock()  # a step that came while `finish` was storing would be accepted and lost
        # Until a tool call shows what kind of agent this is, each likely reader keeps a guide.
        readers = [agent.reader] if agent.reader else _likely_readers(opening)
        self._guides = {reader.name: self._memory.guide(agent.name, reader, opening) for reader in readers}

    def step(
        self,
        action: Action,
        observation: str,
        *,
        actions: Iterable[str] | None = None,
        error: bool = False,
        reward: float | None = None,
    ) -> None:
        """Record an action and what came back. Without `actions`, the last list stands."""
        self._record(checks.step(action, observation, actions, error, reward))

    def observe(self, text: str) -> None:
        """Record news that came without an action, such as a user's next message."""
        self._record(checks.news(text))

    def advise(self) -> Advice:
        with self._memory.cache.lock:
            return self._guide().advise()

    def explore(self) -> Action | None:
        """The available action most worth trying when there is no model to ask, or None if none is known."""
        with self._memory.cache.lock:
            return self._guide().explore(self.id)

    def finish(self, success: bool | None, *, score: float | None = None) -> Receipt:
        """Store the episode, durably. If this raises it can be called again, and stores nothing twice."""
        reader = self._agent.reader
        episode = StoredEpisode(
            id=self.id,
            agent=self._agent.name,
            at=self._at,
            success=checks.success(success),
            score=checks.number(score, "score"),
            reader=reader.name if reader else None,
            opening=self._opening,
            events=(),
        )
        with self._turn:
            receipt = self._memory.add(replace(episode, events=tuple(self._events)), reader)
            self._finished = True
        return receipt

    async def afinish(self, success: bool | None, *, score: float | None = None) -> Receipt:
        return await asyncio.to_thread(self.finish, success, score=score)

    def _guide(self) -> Guide | CallGuide:
        guides = self._guides.values()
        return next((guide for guide in guides if guide.knows_goal), None) or next(iter(guides))

    def _record(self, event: Event) -> None:
        with self._turn:
            self._append(event)

    def _append(self, event: Event) -> None:
        if self._finished:
            raise InputError(f"Episode {self.id} is finished. Begin another with agent.episode().")
        checks.length(len(self._events) + 1, size := self._size + checks.size(event))
        with self._memory.cache.lock:
            if isinstance(event, Step) and isinstance(event.action, ToolCall) and not self._agent.reader:
                self._guides = {TOOLS.name: self._guides.get(TOOLS.name) or self._late_tool_guide()}
            for guide in self._guides.values():
                guide.follow(event)
        self._events.append(event)
        self._size = size

    def _late_tool_guide(self) -> Guide | CallGuide:
        guide = self._memory.guide(self._agent.name, TOOLS, self._opening)
        for event in self._events:
            guide.follow(event)
        return guide


def begin(agent: Agent, opening: Opening, id: str | None = None, at: datetime | None = None) -> Episode:
    """With `follow`, takes a live episode through what has been recorded elsewhere."""
    return agent.episode(opening.goal, opening.observation, actions=opening.actions, tools=opening.tools, id=id, at=at)


def follow(episode: Episode, event: Event) -> None:
    if isinstance(event, Step):
        episode.step(event.action, event.observation, actions=event.actions, error=event.error, reward=event.reward)
    else:
        episode.observe(event.observation)


def _likely_readers(opening: Opening) -> list[Reader]:
    commands = command_reader(opening)
    return [TOOLS, commands] if opening.tools else [commands, TOOLS] if opening.actions is None else [commands]
