"""ScienceWorld: thirty kinds of science experiment in a simulated house.

Read `simulator`, `engine`, `recordings`, `partition` and `benchmark`, in that order.
"""
