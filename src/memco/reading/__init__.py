"""Readers turn raw goals, observations and actions into the one representation that memory learns from."""

from memco.reading.forms import Atom, Entity, Grammar, Percept, Reader, Reading, Rule, literal, private

__all__ = ["Atom", "Entity", "Grammar", "Percept", "Reader", "Reading", "Rule", "literal", "private"]
