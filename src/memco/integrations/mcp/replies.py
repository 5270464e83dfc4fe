"""What the tools return. The descriptions reach the model, in each tool's output schema."""

from typing import Any, Self

from msgspec.structs import asdict
from pydantic import BaseModel, Field

from memco.agent import Episode
from memco.audit import Explanation
from memco.episodes import ToolCall


class Call(BaseModel):
    tool: str
    arguments: dict[str, Any] = Field(description="Those that memory could supply. Others may be needed.")


class Advised(BaseModel):
    episode: str = Field(description="The id to pass to record, advise and finish.")
    advice: str = Field(description="What experience suggests now. Empty when nothing applies.")
    next: str | Call | None = Field(description="The best next command or tool call, if one is known.")
    confidence: float = Field(description="From 0 to 1.")
    sure: bool = Field(description="Whether `next` is complete and very likely right.")
    records: list[str] = Field(description="Keys of the records behind the advice, for explain.")

    @classmethod
    def of(cls, episode: Episode) -> Self:
        advice = episode.advise()
        action = advice.action
        return cls(
            episode=episode.id,
            advice=advice.text,
            next=Call(tool=action.name, arguments=action.arguments) if isinstance(action, ToolCall) else action,
            confidence=advice.confidence,
            sure=advice.sure,
            records=list(dict.fromkeys(entry.record.key for entry in advice.entries)),
        )


class Finished(BaseModel):
    episode: str
    stored: bool = Field(description="False if memory is frozen, and learns nothing.")


class Explained(BaseModel):
    # It names no episode or agent, as they may be someone else's.
    key: str
    kind: str
    text: str
    scope: str = Field(description="Whose votes these are: `local` for your own, `global` for all agents'.")
    support: int = Field(description="Episodes that bear the record out.")
    against: int = Field(description="Episodes that contradict it.")
    bound: float = Field(description="A cautious estimate of how often it holds.")
    shared: bool = Field(description="Whether other agents are advised of it.")
    reason: str = Field(description="Why it is shared, or why not.")

    @classmethod
    def of(cls, explanation: Explanation) -> Self:
        return cls(**asdict(explanation.record), shared=explanation.admitted, reason=explanation.reason)
