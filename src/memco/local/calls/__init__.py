"""What an episode of calls shows: their order, where their arguments came from, what failed and what repaired it.

Read `claims`, `conversation` and then `induction`, which draws on `outcomes`, `sources` and `setbacks`.
"""
