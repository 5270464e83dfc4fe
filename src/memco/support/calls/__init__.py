"""Advice on calls: which comes next, with what arguments, and what to do when one has failed."""
