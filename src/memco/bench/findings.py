"""What a finished run holds, for tables and reports."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from memco.bench.trials import Cost, Trial, Work


class Cell(Struct, frozen=True, kw_only=True):
    """One case on one split. Cells of a group are compared with its first, and those of one case make a curve."""

    benchmark: str
    group: str
    case: str
    split: str
    policy: str
    """`memory`, `random`, or a model's name."""
    arm: str
    """In words: model alone, model with advice, memory first, memory alone, random, or model with a baseline."""
    experience: str
    """In words, to stand beside every figure."""
    lessons: int
    """Episodes that memory learned from, over all agents."""
    steps: int
    sure_threshold: float
    seeds: tuple[int, ...]
    conditions: str
    pairings: tuple[tuple[str, str], ...]
    """Which agent played which task."""
    is_ablation: bool = False
    """Whether it changes a setting of memory, or mislabels episodes."""
    source: str = ""
    """The conditions under which the costs of writing are logged. Empty without a memory."""
    stores: tuple[str, ...] = ()
    """The file that advice came from, for each seed. Empty without MemCo."""
    records: tuple[int, ...] = ()
    """How many global records were admitted, for each seed."""
    can_be_lost: bool = False
    """Whether a game can end lost before its budget does."""
    full_score: float = 1
    references: tuple[tuple[str, float], ...] = ()
    """Trivial players, and the share of these games that each wins."""

    @property
    def reference_notes(self) -> list[str]:
        return [f"For comparison, {name} wins {share:.2%} of these games." for name, share in self.references]


class Outcome(NamedTuple):
    cell: Cell
    trials: list[Trial]
    costs: dict[Work, Cost]


class Findings(NamedTuple):
    folder: Path
    title: str
    outcomes: list[Outcome]
