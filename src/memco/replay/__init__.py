"""Replays logged runs against a memory that learned from other tasks, beside simple baselines.

Begin with `folds`. `scoring` sets the advice at each of the `moments` beside the `baselines`, and fills in `figures`.
"""

from memco.replay.figures import Figures
from memco.replay.folds import check

__all__ = ["Figures", "check"]
