"""The choices that the command line offers. They stand apart so that `--help` imports no engine or store."""

from enum import StrEnum

MEMORY, RANDOM = "memory", "random"
"""The policies that need no model. `memory` follows the advice, and acts at random when there is none."""


class BenchmarkName(StrEnum):
    ALFWORLD = "alfworld"
    PDDL = "pddl"
    FEVER = "fever"
    SCIENCEWORLD = "scienceworld"
    TEXTWORLD = "textworld"


BUDGETS = {"fever": 12, "scienceworld": 50}
"""The paper's steps a game, where they are not a case's default."""


class Arm(StrEnum):
    """How a model and memory work together."""

    ALONE = "alone"
    ADVICE = "advice"
    MEMORY_FIRST = "memory-first"


class BaselineName(StrEnum):
    ICL = "icl"
    RETRIEVAL = "retrieval"
    G_MEMORY = "g-memory"
    A_MEM = "a-mem"
    MEMRL = "memrl"
    MEMSKILL = "memskill"


class Source(StrEnum):
    """Who plays the episodes that memory learns from."""

    DEMONSTRATIONS = "demonstrations"
    OWN = "own"
    EXPLORATION = "exploration"


class Constraint(StrEnum):
    """How replies are held to the available actions."""

    NONE = "none"
    SCHEMA = "schema"
    GRAMMAR = "grammar"


class EngineName(StrEnum):
    FAST = "fast"
    OFFICIAL = "official"


class WordingName(StrEnum):
    NEW = "new"
    OLD = "old"
