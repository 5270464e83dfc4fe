"""Finds a run's outcome, agent and task among the fields of its record."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Struct

from memco import checks
from memco.errors import InputError
from memco.traces.values import Object, as_name, as_text, at_path, embedded

_YES = ("true", "yes", "success", "succeeded", "successful", "pass", "passed")
_NO = ("false", "no", "failure", "failed", "unsuccessful", "fail")
_UNKNOWN = ("", "unknown", "null", "none")


class Usual(NamedTuple):
    """The paths at which a format keeps these, if it does. A task may take several to name."""

    success: str | None = None
    agent: str | None = "agent"
    task: tuple[str, ...] = ("task_id",)


class Labels(Struct, frozen=True, omit_defaults=True):
    success: bool | None = None
    score: float | None = None
    agent: str | None = None
    task: str | None = None

    def over(self, earlier: "Labels") -> "Labels":
        judged = earlier if self.success is None else self
        return Labels(judged.success, judged.score, self.agent or earlier.agent, self.task or earlier.task)


@dataclass(frozen=True)
class Fields:
    """Dotted paths into a record. Each defaults to where the record's format keeps it."""

    success_field: str | None = None
    success_when: str | None = None
    """The word that means success, or the lowest number that does."""
    agent_field: str | None = None
    agent: str | None = None
    """One agent for all the runs."""
    task_field: str | None = None
    """Several paths, joined by commas, name a task together."""

    def __post_init__(self) -> None:
        if self.agent is not None and self.agent_field is not None:
            raise InputError("Give --agent or --agent-field, not both.")
        if self.agent is not None:
            checks.name(self.agent, "An agent's name")

    @property
    def named(self) -> set[str]:
        return {path for path in (self.success_field, self.agent_field) if path is not None} | set(self._task_paths)

    @property
    def _task_paths(self) -> list[str]:
        return [] if self.task_field is None else [path.strip() for path in self.task_field.split(",")]

    def labels(self, record: Object, usual: Usual) -> Labels:
        path = self.success_field or usual.success
        outcome = embedded(at_path(record, path)) if path else None
        task = [as_name(at_path(record, each)) for each in self._task_paths or usual.task]
        return Labels(
            self._success(outcome, path),
            checks.number(outcome, "The score") if type(outcome) in (int, float) else None,
            self.agent or self._agent(record, usual),
            "/".join(task) if any(task) else None,
        )

    def _agent(self, record: Object, usual: Usual) -> str | None:
        path = self.agent_field or usual.agent
        value = at_path(record, path) if path else None
        if isinstance(value, dict | list):
            if self.agent_field:
                raise InputError(f"{path} holds several values, not an agent's name. Name a field inside it.")
            return None
        return as_name(value) or None

    def _success(self, value: Any, path: str | None) -> bool | None:
        word = as_text(value).strip().casefold()
        if word in _UNKNOWN:
            return None
        if self.success_when is not None and not isinstance(value, dict | list):
            mark = embedded(self.success_when)
            if type(mark) not in (int, float):
                return word == self.success_when.strip().casefold()
            if isinstance(value, int | float):
                return bool(value >= mark)
        elif value in (0, 1) or word in _YES + _NO:
            return value == 1 or word in _YES
        raise InputError(
            f"{path} is {value!r:.40}, which is neither success nor failure. "
            "Say what counts with --success-when, or name another field with --success-field."
        )
