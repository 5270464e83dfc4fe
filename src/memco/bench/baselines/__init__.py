"""The memory systems that MemCo is compared with. `library.study` builds one from recorded episodes.

Read `protocol`, then `retrieval`, the simplest, and `library`. `a_mem`, `memrl`, `g_memory` and `memskill` can each be
read alone.
"""
