"""A team's memory over HTTP. It needs the extra `server`.

Begin with `app`, `gate` and `routes`. Advice over HTTP is in `advising`, and over MCP in `spool`. What the Python
client may be told is in `secrecy`, `disclosure` and `syncing`, in that order. `running` starts the workers.
"""

from memco.extras import require

require("server", "The server")

from memco.server.app import create_app  # noqa: E402

__all__ = ["create_app"]
