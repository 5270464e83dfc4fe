"""The choices that the command line offers. They stand apart so that `--help` imports no engine or store."""

from enum import StrEnum


class Policy(StrEnum):
    MEMORY = "memory"
    """Follow the advice, and act at random when there is none."""
    RANDOM = "random"


class EngineName(StrEnum):
    FAST = "fast"
    OFFICIAL = "official"


class WordingName(StrEnum):
    NEW = "new"
    OLD = "old"
