"""The memory systems that MemCo is compared with. `library.study` builds one from recorded episodes."""
