"""Ray's errors as MemCo's."""

from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError, WorkerCrashedError

from memco.errors import MemcoError

_RESUMING = "A run with --out resumes where it stopped."


def fetch(result: Any) -> Any:
    """A job's own error is raised as it would be in a local process."""
    try:
        return ray.get(result)
    except RayTaskError as error:
        if isinstance(error.cause, MemcoError | OSError):
            raise error.cause from None
        if "memco" in str(error.cause) and "No module named" in str(error.cause):
            raise MemcoError("A node cannot import MemCo. Install it where each node's Ray is installed.") from error
        raise
    except WorkerCrashedError as error:
        raise MemcoError(f"A worker process died each time that it tried one job. {_RESUMING}") from error
    except RayError as error:
        raise MemcoError(f"The cluster failed: {str(error).strip().splitlines()[0]} {_RESUMING}") from error
