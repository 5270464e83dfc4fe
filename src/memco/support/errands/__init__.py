"""Advice where a goal stays the same: what the cues so far call for, and how to find what that takes.

Read `lore`, `usable`, `chores`, `partners`, `roaming`, `runner` and `adviser`, in that order.
"""
