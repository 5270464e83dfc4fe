"""PDDL: STRIPS domains and problems, an engine that plays them, and their reference plans.

Read `strips` for the records, which `syntax` and `parsing` make, then `matching` and `engine`. `data` lists a folder,
and `benchmark` splits it.
"""
