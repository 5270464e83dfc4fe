"""Global memory: role abstraction, the Wilson gate, and records as users see them.

Read `abstraction`, then `wilson` and `admission`, and last `records`, which `wording` and `calls` put into words.
"""
