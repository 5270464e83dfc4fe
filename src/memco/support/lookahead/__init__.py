"""Looks ahead over what memory has learned about actions, in worlds whose states are shown whole.

`operators` gathers the records, `grounding` binds them to an episode's things, and `planning` searches, within an
`effort`. `foresight` runs them at each step.
"""
