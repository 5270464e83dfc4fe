"""A team's memory over HTTP. It needs the extra `server`."""

from memco.extras import require

require("server", "The server")

from memco.server.app import create_app  # noqa: E402

__all__ = ["create_app"]
