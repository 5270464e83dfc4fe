"""Shared experience memory for LLM agents."""
