"""The team behind `memco.open("http://…")`. It keeps copies of pages, so advice is worked out in this process.

Read `wire` for what is said and `link` for how, then `team` and `memory`, and last `mirror`, which holds the copies.
"""
