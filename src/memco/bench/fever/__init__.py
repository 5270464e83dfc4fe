"""FEVER: check a claim against Wikipedia, with Search, Lookup and Finish.

Read `engine`, `claims` and then `benchmark`. The `pages` come from a `corpus`, or from `wikipedia` through `mediawiki`.
"""
