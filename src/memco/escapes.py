"""Stored text is shown as text, and never drives a terminal or a page."""


def printable(text: str) -> str:
    """With control characters spelled out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
