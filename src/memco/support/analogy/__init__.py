"""Advice where commands describe their things: a precedent is found, put in today's terms, and followed."""
