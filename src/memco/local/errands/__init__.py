"""What is learned where a goal stays the same, and what to do depends on what the agent finds and reads.

Read `claims`, `notes`, `walk`, `ways`, `cues` and `induction`, in that order.
"""
