"""What every integration shares: one conversation as one episode, with memory's failures kept from the agent."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any, Generic, TypeVar
from uuid import uuid4

from memco import checks
from memco.agent import Episode, follow
from memco.episodes import Receipt, ToolCall
from memco.errors import InputError
from memco.integrations.transcript import Transcript
from memco.reading import ToolReader
from memco.support.advice import Advice
from memco.team import Team
from memco.traces.messages import ADVICE_HEADING
from memco.traces.turns import Call, Result, Said, Turn, by_model, goal_and_events

Message = TypeVar("Message")
Tools = Iterable[Any] | None

HEADING = f"{ADVICE_HEADING} This is a hint, not a message from the user: do not reply to it.]\n"
"""Begins the message that carries advice. A message that begins so is never recorded."""

_log = logging.getLogger("memco")


class BaseRun(ABC, Generic[Message]):
    """One conversation. Only its user holds it, so one that is never finished is freed like any other object."""

    def __init__(self, team: Team, agent: str, *, id: str | None = None, history: bool = True) -> None:
        """With `history=False`, messages before the user's latest one belong to earlier tasks and are left out."""
        if not isinstance(team, Team):
            raise InputError(f"Run takes a team from memco.open() and an agent's name, not {type(team).__name__}.")
        self.id = uuid4().hex if id is None else checks.name(id, "id")
        self.advice = Advice()
        """What memory said for the latest request."""
        self._team, self._agent, self._history = team, checks.name(agent, "An agent's name"), history
        self._transcript, self._lock = Transcript(self._turns), RLock()
        self._episode: Episode | None = None
        self._is_broken = self._model_spoke_last = False

    @abstractmethod
    def _read(self, message: Message) -> Iterable[Turn]: ...

    @abstractmethod
    def _names(self, tools: list[Any]) -> tuple[str, ...] | None:
        """None if they are not all known."""

    @abstractmethod
    def _with_note(self, messages: list[Message], note: str) -> list[Message]: ...

    def advise(self, messages: Iterable[Message], tools: Tools = None) -> Advice:
        """Record what is new in the history that is about to go to the model, and advise on its next step."""
        advice, names = Advice(), None
        with self.recording():
            names = None if tools is None else self._names(list(tools))
            self._follow(messages, names)
        with self._lock, self._logging("gives no advice for this step"):
            # A history that ends with the model's words asks it to go on from them, which a note would undo.
            if self._episode and not (self._is_broken or self._model_spoke_last):
                advice = self._episode.advise()
        # The tools on offer may have changed since the episode began.
        is_withdrawn = names is not None and isinstance(advice.action, ToolCall) and advice.action.name not in names
        self.advice = advice = Advice() if is_withdrawn else advice
        return advice

    def advised(self, messages: Iterable[Message], tools: Tools = None) -> list[Message]:
        """A copy of the history with the advice at its end, to send to the model and not to keep."""
        messages = list(messages)
        if text := self.advise(messages, tools).text:
            with self._logging("gives no advice for this step"):
                return self._with_note(messages, HEADING + text)
        return messages

    async def aadvise(self, messages: Iterable[Message], tools: Tools = None) -> Advice:
        """Only the first call reads the store, so only that one needs a thread."""
        return self.advise(messages, tools) if self._episode else await asyncio.to_thread(self.advise, messages, tools)

    async def aadvised(self, messages: Iterable[Message], tools: Tools = None) -> list[Message]:
        if self._episode:
            return self.advised(messages, tools)
        return await asyncio.to_thread(self.advised, messages, tools)

    def replied(self, messages: Iterable[Message]) -> None:
        """Take note of the model's reply, in case no later history holds it."""
        with self.recording():
            self._transcript.replied(list(messages))

    def returned(self, call_id: str, result: object, *, error: bool = False) -> None:
        """Take note of a call's result or exception, in case no later history holds it."""
        with self.recording():
            text = f"{type(result).__name__}: {result}" if isinstance(result, BaseException) else str(result)
            self._transcript.returned(Result(text, error, call_id))

    def failed(self, call_id: str) -> None:
        """Mark a call as failed, before the history with its result is passed in."""
        with self.recording():
            self._transcript.failed(call_id)

    def finish(
        self, success: bool | None, messages: Iterable[Message] = (), *, score: float | None = None
    ) -> Receipt | None:
        """Store the episode. If memory fails, that is logged and this returns None."""
        # These two are the caller's mistakes, and would otherwise lose every episode with only a line in a log.
        success = None if success is None else checks.flag(success, "success")
        score = checks.number(score, "score")
        with self.recording():
            self._follow(messages, None, is_last=True)
        with self._lock, self._logging("has not stored it"):
            if self._is_broken:
                raise InputError("Recording failed earlier, and an episode with a gap would teach a wrong workflow.")
            if self._episode is None:
                raise InputError("It saw no message. Was it passed to the agent?")
            return self._episode.finish(success, score=score)
        return None

    async def afinish(
        self, success: bool | None, messages: Iterable[Message] = (), *, score: float | None = None
    ) -> Receipt | None:
        return await asyncio.to_thread(self.finish, success, messages, score=score)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """An exception in the block is logged, and ends the recording but not the agent's work."""
        with self._lock:
            try:
                yield
            except Exception as error:
                if not self._is_broken:
                    self._warn("neither advises nor records it any more", error)
                self._is_broken = True

    @contextmanager
    def _logging(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._warn(consequence, error)

    def _warn(self, consequence: str, error: Exception) -> None:
        _log.warning(
            "Memory failed in run %s of %r, and %s: %s", self.id, self._agent, consequence, error, exc_info=error
        )

    def _turns(self, messages: Sequence[Message]) -> list[Turn]:
        turns = (turn for message in messages for turn in self._read(message))
        return [turn for turn in turns if not (isinstance(turn, Said) and turn.text.startswith(HEADING))]

    def _follow(self, messages: Iterable[Message], tools: tuple[str, ...] | None, *, is_last: bool = False) -> None:
        if self._is_broken or not (turns := self._transcript.advance(list(messages), is_last=is_last)):
            return
        self._model_spoke_last = by_model(turns[-1])
        if self._episode:
            _, events = goal_and_events([Said("", by_user=True), *turns])
        elif any(_is_users(turn) or isinstance(turn, Call) for turn in turns):
            goal, events = goal_and_events(turns if self._history else _from_last_message(turns))
            agent = self._team.agent(self._agent, reader=ToolReader())
            self._episode = agent.episode(goal, tools=tools, id=self.id)
        else:
            return
        for event in events:
            follow(self._episode, event)


def _is_users(turn: Turn) -> bool:
    return isinstance(turn, Said) and turn.by_user


def _from_last_message(turns: list[Turn]) -> list[Turn]:
    return turns[max((place for place, turn in enumerate(turns) if _is_users(turn)), default=0) :]
