"""The tools and tasks that the examples share. An order must be cancelled before it can be refunded.

The examples ask the model named by MODEL, at OPENAI_BASE_URL with OPENAI_API_KEY, and keep their memory in team.db.
"""

import os

MODEL = os.environ.get("MODEL", "gpt-4.1-mini")
PROMPT = "You work at a shop's help desk. Use the tools, and answer in one line."
TASKS = {order: f"Please refund order {order}" for order in ("W1041", "W2207", "W3318", "W4590", "W5126", "W6873")}

cancelled: set[str] = set()
refunded: set[str] = set()


def cancel(order: str) -> str:
    """Cancel an order."""
    cancelled.add(order)
    return f"Cancelled {order}."


def refund(order: str) -> str:
    """Refund an order."""
    if order not in cancelled:
        return f"Error: {order} is still open."
    refunded.add(order)
    return f"Refunded {order}."
