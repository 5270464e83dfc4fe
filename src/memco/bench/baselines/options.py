"""How the baselines are run. This stands apart so that reading an experiment imports no embedding model."""

from typing import Annotated

from msgspec import Meta, Struct


class BaselineOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    briefing_tokens: Annotated[int, Meta(ge=1)] = 4000
    """The most that a baseline puts in the prompt."""
    memskill_rounds: Annotated[int, Meta(ge=2)] = 10
    """At least two, because the designer works between rounds."""
    memskill_rollouts: Annotated[int, Meta(ge=1)] = 4
    """The banks that are built and tried in a round."""
    memskill_tasks: Annotated[int, Meta(ge=1)] = 5
    """The tasks that are played with each bank."""
    memskill_episodes: Annotated[int, Meta(ge=1)] = 20
    """The episodes that each bank is built from."""
