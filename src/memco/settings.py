"""The settings of the one pipeline. They change what is admitted and advised, never what is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from memco.errors import InputError

Facet = Literal["state", "phase", "goal"]
Admission = Literal["wilson", "ratio"]
Selection = Literal["adaptive", "fixed"]
Similarity = Callable[[str, Sequence[str]], Sequence[float]]


@dataclass(frozen=True, kw_only=True)
class Settings:
    min_bound: float = 0.35
    """The paper's λ: a record is in global memory while its bound is at least this."""
    alpha: float = 0.05
    """The paper's α, the error rate of the one-sided bound."""
    token_budget: int = 96
    """The most tokens of advice a step."""
    sure_threshold: float = 0.9
    """The confidence from which advice is `sure`."""
    max_entries: int = 5
    """The most records that a step draws from local memory, and again from global memory."""
    lookahead: int = 2_000_000
    """The most work that a step may spend on planning, in worlds of facts. It counts tests of an action."""
    use_local: bool = True
    use_global: bool = True
    admission: Admission = "wilson"
    """`ratio` compares the plain support rate with λ."""
    facets: tuple[Facet, ...] = get_args(Facet)
    """The facets that rank records."""
    similarity: Similarity | None = None
    """Ranks records in place of the facets: from a query and the records' lines to a score from 0 to 1 for each."""
    selection: Selection = "adaptive"
    """`fixed` shows `max_entries` records from each memory, whether or not they apply, and past the token budget."""

    def __post_init__(self) -> None:
        for name, valid, expected in [
            ("min_bound", _within(self.min_bound, 0, 1), "between 0 and 1"),
            ("alpha", _within(self.alpha, 0, 0.5) and self.alpha > 0, "above 0 and at most 0.5"),
            ("sure_threshold", _within(self.sure_threshold, 0, 1), "between 0 and 1"),
            ("token_budget", isinstance(self.token_budget, int) and self.token_budget >= 0, "a whole number from 0"),
            ("lookahead", isinstance(self.lookahead, int) and self.lookahead >= 0, "a whole number from 0"),
            ("max_entries", isinstance(self.max_entries, int) and self.max_entries >= 1, "a whole number from 1"),
            ("admission", self.admission in get_args(Admission), f"one of {get_args(Admission)}"),
            ("selection", self.selection in get_args(Selection), f"one of {get_args(Selection)}"),
            ("similarity", self.similarity is None or callable(self.similarity), "a function or None"),
            ("use_local", isinstance(self.use_local, bool), "True or False"),
            ("use_global", isinstance(self.use_global, bool), "True or False"),
            ("facets", _are_facets(self.facets), f"a tuple drawn from {get_args(Facet)}"),
        ]:
            if not valid:
                raise InputError(f"Settings.{name} must be {expected}, not {getattr(self, name)!r}.")


def _are_facets(value: object) -> bool:
    return isinstance(value, tuple | list) and all(facet in get_args(Facet) for facet in value)


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and low <= value <= high


def checked(settings: object) -> Settings:
    """The defaults, if none are given."""
    if not isinstance(settings, Settings | None):
        raise InputError(f"settings must be a memco.Settings, not {type(settings).__name__}.")
    return settings or Settings()
