"""How a model is asked. This stands apart so that reading an experiment imports no SDK."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from memco.bench.choices import Constraint


class ModelOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    constrain: Constraint = Constraint.NONE
    reply_tokens: Annotated[int, Meta(ge=1)] = 2048
    """Enough for a model that reasons before it answers."""
    request: dict[str, Any] = {}
    """More fields for every request, or other values for ours."""
    timeout: Annotated[float, Meta(gt=0)] = 300
    retries: Annotated[int, Meta(ge=0)] = 6
