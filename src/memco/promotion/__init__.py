"""Global memory: role abstraction, the Wilson gate, and records as users see them."""
