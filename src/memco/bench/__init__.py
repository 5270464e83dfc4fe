"""Environments and the experiment runner. Memory imports nothing from here.

Read `game`, `cases` and `splits` for what is played, and `trials` for what is written down. `runner` then calls
`gathering` and `evaluation`, whose `jobs` (`teaching` and `play`) go through `dispatch` to `workers`, and end in the
`journal`. `findings`, `results` and `report` sum a run up. Each benchmark is a package, of which `fever` is a simple
one, and `environment` makes one of a user's game. `model`, `baselines` and `cluster` serve some runs only.
"""
