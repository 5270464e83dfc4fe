"""Readers turn raw goals, observations and actions into the one representation that memory learns from.

Begin with `forms`, the representation and the contract, and `facts`, the smallest reader. `text`, `tools` and `phrases`
can each be read alone.
"""

from memco.reading.facts import FactsReader
from memco.reading.forms import Atom, Entity, Grammar, Percept, Reader, Reading, Rule, literal, private
from memco.reading.phrases.reader import PhraseReader
from memco.reading.text import TextReader
from memco.reading.tools import CallReader, ToolReader

__all__ = [
    "Atom",
    "CallReader",
    "Entity",
    "FactsReader",
    "Grammar",
    "Percept",
    "PhraseReader",
    "Reader",
    "Reading",
    "Rule",
    "TextReader",
    "ToolReader",
    "literal",
    "private",
]
