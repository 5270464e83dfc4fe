"""Shared experience memory for LLM agents.

Read `episodes` for what is recorded, `team` and `agent` for the interface, and `memory`, which joins the learner to a
`store`. The learner is four packages, in the method's order: `reading`, `local`, `promotion` and `support`. The rest
are ways in: `cli`, `server` and its `client`, `integrations`, `traces`, `inspector`, `replay` and `bench`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from memco.episodes import News, Opening, Receipt, Step, StoredEpisode, ToolCall
from memco.errors import AccessError, ConflictError, InputError, MemcoError, ReaderError, StoreError
from memco.promotion.wilson import wilson_lower_bound
from memco.settings import Settings

if TYPE_CHECKING:
    from memco.agent import Agent, Episode
    from memco.audit import Explanation
    from memco.conformance import check_reader
    from memco.promotion.records import Record
    from memco.support.advice import Advice, Entry
    from memco.team import Team, aopen, open

__all__ = [
    "AccessError",
    "Advice",
    "Agent",
    "ConflictError",
    "Entry",
    "Episode",
    "Explanation",
    "InputError",
    "MemcoError",
    "News",
    "Opening",
    "ReaderError",
    "Receipt",
    "Record",
    "Settings",
    "Step",
    "StoreError",
    "StoredEpisode",
    "Team",
    "ToolCall",
    "aopen",
    "check_reader",
    "open",
    "wilson_lower_bound",
]

# The database library takes longer to import than all the rest, so it waits until it is needed.
_LAZY = {
    "memco.agent": ("Agent", "Episode"),
    "memco.audit": ("Explanation",),
    "memco.conformance": ("check_reader",),
    "memco.promotion.records": ("Record",),
    "memco.support.advice": ("Advice", "Entry"),
    "memco.team": ("Team", "aopen", "open"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                globals()[name] = value = getattr(import_module(module), name)
                return value
        raise AttributeError(f"module 'memco' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
