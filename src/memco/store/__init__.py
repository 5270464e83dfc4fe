"""Durable storage. It keeps episodes and adds up their votes, and knows nothing of what they mean."""
