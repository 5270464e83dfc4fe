"""Readers turn raw goals, observations and actions into the one representation that memory learns from."""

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
