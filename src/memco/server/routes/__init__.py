"""The HTTP API. The routes' docstrings are its OpenAPI page."""
