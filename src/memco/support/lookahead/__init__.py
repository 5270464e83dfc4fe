"""Looks ahead over what memory has learned about actions, in worlds whose states are shown whole."""
