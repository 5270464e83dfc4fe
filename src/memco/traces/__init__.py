"""Reads the logs that agents leave, as episodes.

Read `turns` and `runs` for what comes out, and then `logs`. It takes records from `sources`, chats through `layouts`
and `messages`, single calls through `exchanges`, and `spans` through `telemetry`. `importing` stores the runs.
"""

from memco.traces.fields import Fields
from memco.traces.logs import Logs
from memco.traces.runs import Problem, Run

__all__ = ["Fields", "Logs", "Problem", "Run"]
