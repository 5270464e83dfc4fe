"""Global memory: role abstraction, the Wilson gate, and records as users see them.

Read `abstraction`, then `wilson` and `admission`, and last `records`, which `wording` and `calls` put into words.
`lapses` and `ageing` tell which records of calls have gone stale.
"""
