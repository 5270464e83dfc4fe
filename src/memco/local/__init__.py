"""Local memory: what one episode shows, and the records that an agent's episodes add up to.

Read `claims` and `patterns` for what is voted on, `pages` for where votes are kept, and `trail` for how an episode is
seen. `induction` then casts its votes, through `outcomes`, `conditions`, `findings`, `routes`, `meanings` and
`mechanics`. `workflows` and `recency` draw on many episodes. `calls` and `precedents` are for other kinds of world.
"""
