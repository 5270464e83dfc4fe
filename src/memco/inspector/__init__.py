"""Pages on which people see what a team has learned, and correct it. It needs the extra `server`.

Begin with `routes`. Each call passes the `guard`, and reads a `view` through `records`, `episodes`, `graphs` or
`trial`. `local` serves the page without a server.
"""

from memco.extras import require

require("server", "The inspector")

from memco.inspector.routes import create_router  # noqa: E402

__all__ = ["create_router"]
