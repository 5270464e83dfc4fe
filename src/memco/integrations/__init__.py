"""Memory for agents built on other libraries. Each module imports its own library, and this one imports none.

Read `run`, which all frameworks share, and its `transcript`. `openai` is the smallest of them. `mcp` stands apart.
"""
