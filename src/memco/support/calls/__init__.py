"""Advice on calls: which comes next, with what arguments, and what to do when one has failed.

Begin with `guide`. `choice` picks the call from `ranking`, `figures`, `setbacks` and `arguments`, and `candidates`
words it. `present` keeps stale records from them.
"""
