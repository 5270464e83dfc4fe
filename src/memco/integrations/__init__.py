"""Memory for agents built on other libraries. Each module imports its own library, and this one imports none."""
