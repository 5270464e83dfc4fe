"""Runs jobs on a Ray cluster. Only the driver's machine opens the run's stores and its cache of replies.

The `driver` sends `parcels` to a `node`, and keeps the `replies`.
"""
