"""What the routes of one worker share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request

from memco.memory import Memory
from memco.server.advising import Adviser
from memco.server.metrics import Metrics
from memco.team import Team

Result = TypeVar("Result")

READERS, _WRITERS = 5, 2
"""Threads. With the event loop they fit a team's eight connections, and writers that wait hold up no reader."""


@dataclass(frozen=True)
class Service:
    team: Team
    adviser: Adviser
    metrics: Metrics
    max_body: int
    _writers: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(_WRITERS))

    @property
    def memory(self) -> Memory:
        return self.team._memory

    async def write(self, work: Callable[[], Result]) -> Result:
        return await to_thread.run_sync(work, limiter=self._writers)


def service(request: Request) -> Service:
    found: Service = request.app.state.service
    return found
