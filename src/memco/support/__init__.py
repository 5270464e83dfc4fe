"""Query-guided support: filter, rank, select, bind and compose, at every step.

Begin with `guide`, which runs a step. It reads `knowledge`, and the episode's `situation`. The `agenda` says what the
goal asks for, an `attempt` follows that through `pursuit` and `binding`, and the `planner` finds the next action, with
`search`. `candidates`, `selection` and `advice` then filter, rank and compose, and `confidence` says how sure it is.
Where a wording is new, `interpretation` guesses from the `lexicon`, with `variations` that call for `improvisation`.
`exploration` and `whims` are for practice. Other kinds of world have `advisers`: `lookahead`, `analogy` and
`errands`. Tool calls have a guide of their own, in `calls`.
"""
