"""Stored text is shown as text, and never drives a terminal or a page."""


def printable(text: str) -> str:
    """With control characters spelled out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def shown(target: object) -> str:
    """A store's path, or its URL without the user and the options, where a password may be."""
    scheme, is_url, rest = str(target).partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if is_url else str(target)
