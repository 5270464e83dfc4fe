"""Pages on which people see what a team has learned, and correct it. It needs the extra `server`."""

from memco.extras import require

require("server", "The inspector")

from memco.inspector.routes import create_router  # noqa: E402

__all__ = ["create_router"]
