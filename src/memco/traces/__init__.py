"""Reads the logs that agents leave, as episodes."""

from memco.traces.fields import Fields
from memco.traces.logs import Logs
from memco.traces.runs import Problem, Run

__all__ = ["Fields", "Logs", "Problem", "Run"]
