"""ALFWorld: its games, two engines that play them, and a demonstrator.

`data` finds the files, `task` loads one into a `world`, and `engine` or `official` plays it. `lessons` makes tasks of
them and of generated `rooms`, from which `benchmark` and `limits` draw the splits.
"""
