"""Environments and the experiment runner. Memory imports nothing from here."""
