"""TextWorldExpress: games whose goal stays the same, while the house, its things and the notes in it change.

Read `engine`, then `benchmark`.
"""
