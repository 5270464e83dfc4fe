"""Replays logged runs against a memory that learned from other tasks, beside simple baselines."""

from memco.replay.figures import Figures
from memco.replay.folds import check

__all__ = ["Figures", "check"]
