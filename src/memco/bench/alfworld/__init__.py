"""ALFWorld: its games, two engines that play them, and a demonstrator."""
