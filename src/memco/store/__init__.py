"""Durable storage. It keeps episodes and adds up their votes, and knows nothing of what they mean.

Read `schema`, then `ledger`, which writes through `codec` and `tallies`, and then `cache`, which reads. `database` is
what they ask of `sqlite` and `postgres`.
"""
