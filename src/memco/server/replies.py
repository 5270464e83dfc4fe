"""Answers and refusals, as JSON."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

import msgspec
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from memco.client.wire import Problem
from memco.errors import AccessError, ConflictError, InputError

STORE_FAULT = "The server cannot use its store. Its log says why."
"""The cause names the store's path or host, which is no agent's business."""

log = logging.getLogger("uvicorn.error")


def reply(content: object, status: int = HTTPStatus.OK, headers: Mapping[str, str] | None = None) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", **(headers or {})}
    return Response(msgspec.json.encode(content), status, headers, "application/json")


def refusal(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return reply(Problem(error.detail), error.status_code, error.headers)
        case RequestValidationError():
            faults = [f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()]
            return reply(Problem(" ".join(faults)), HTTPStatus.BAD_REQUEST)
        case AccessError():
            return reply(Problem(str(error)), HTTPStatus.FORBIDDEN)
        case ConflictError():
            return reply(Problem(str(error)), HTTPStatus.CONFLICT)
        case InputError():
            return reply(Problem(str(error)), HTTPStatus.BAD_REQUEST)
    log.error("%s", error)
    return reply(Problem(STORE_FAULT), HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": "1"})
