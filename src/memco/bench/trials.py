"""What a run writes down. Trials hold no timing, so that a replay gives the very same ones."""

from typing import Literal

from msgspec import Struct


class Usage(Struct, frozen=True, omit_defaults=True):
    """Model calls, and their tokens as the server counts them."""

    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls, self.prompt_tokens + other.prompt_tokens, self.reply_tokens + other.reply_tokens
        )

    def __sub__(self, other: "Usage") -> "Usage":
        return self + Usage(-other.calls, -other.prompt_tokens, -other.reply_tokens)


class LoggedStep(Struct, frozen=True, omit_defaults=True):
    advice: str
    sure: bool
    action: str
    observation: str
    confidence: float = 0.0
    entries: int = 0
    """The lines of records in the advice."""
    followed: bool = False
    """Whether the action was the advised one."""
    asked: bool = False
    """Whether a model chose it."""
    is_thought: bool = False


class Briefing(Struct, frozen=True, omit_defaults=True):
    """What a baseline read for a task. It stays in the prompt at every step."""

    text: str = ""
    entries: int = 0


BriefingKey = tuple[str, int, str, str]
"""The memory that gave a briefing, its seed, the agent and the task."""


class Trial(Struct, frozen=True):
    """A line of the log. A crash is a failure that used up the step budget."""

    split: str
    seed: int
    agent: str
    task: str
    domain: str
    goal: str
    won: bool
    steps: int
    log: tuple[LoggedStep, ...]
    crash: str | None = None
    conditions: str = ""
    """A digest of all else that decides how it goes. Cases that ask for the same conditions share their trials."""
    opening: str = ""
    briefing: Briefing = Briefing()
    usage: Usage = Usage()
    """The policy's calls. Those of memory are in its costs."""
    score: float | None = None
    best_score: float | None = None
    """The highest on the way."""
    forfeited: int = 0
    """What was left of the budget when the game ended lost."""

    @property
    def charged_steps(self) -> int:
        return self.steps + self.forfeited


Work = Literal["write", "read", "play"]


class Cost(Struct, frozen=True):
    """What `count` episodes took to write to memory, to read from it, or to play with the model.

    A reply from the cache counts for what it took when it was first asked for.
    """

    conditions: str
    work: Work
    count: int
    seconds: float
    usage: Usage = Usage()
