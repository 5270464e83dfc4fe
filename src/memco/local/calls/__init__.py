"""What an episode of calls shows: their order, where their arguments came from, what failed and what repaired it.

Read `claims`, `conversation` and then `induction`, which draws on `outcomes`, `sources` and `setbacks`. `figures`
reads the numbers in a reply. `dealings` and `history` keep the latest episodes of each tool.
"""
