"""Readers turn raw goals, observations and actions into the one representation that memory learns from."""

from memco.reading.facts import FactsReader
from memco.reading.forms import Atom, Entity, Grammar, Percept, Reader, Reading, Rule, literal, private

__all__ = ["Atom", "Entity", "FactsReader", "Grammar", "Percept", "Reader", "Reading", "Rule", "literal", "private"]
