"""The reader of commands that describe their things, as `move cup of tea on the shelf to sink` does."""
