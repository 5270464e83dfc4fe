"""The OpenAPI description. Bodies are msgspec's structs, of which FastAPI knows nothing."""

from typing import Any

import msgspec
from fastapi import FastAPI

from memco.client.wire import Problem
from memco.server.gate import is_open

_REFERENCE = "#/components/schemas/{name}"


def described(returns: Any, takes: Any = None) -> dict[str, Any]:
    """Arguments for a route's decorator. `complete` puts schemas in the place of the types."""
    extra: dict[str, Any] = {"x-returns": _register(returns)} | ({"x-takes": _register(takes)} if takes else {})
    return {"openapi_extra": extra, "responses": {"4XX": {"description": "Refused"}}}


_TYPES: list[Any] = [Problem]


def _register(kind: Any) -> int:
    if kind not in _TYPES:
        _TYPES.append(kind)
    return _TYPES.index(kind)


def complete(app: FastAPI) -> None:
    """FastAPI keeps the document that it has built, so this changes what it serves."""
    document = app.openapi()
    schemas, components = msgspec.json.schema_components(_TYPES, ref_template=_REFERENCE)
    bearer = {"type": "http", "scheme": "bearer", "description": "From `memco token issue`."}
    document["components"] = {"schemas": components, "securitySchemes": {"token": bearer}}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            operation["security"] = [] if is_open(method.upper(), path) else [{"token": []}]
            answers = operation["responses"]
            if "x-returns" in operation:
                answers["200"]["content"] = _json(schemas[operation.pop("x-returns")])
            if "x-takes" in operation:
                operation["requestBody"] = {"required": True, "content": _json(schemas[operation.pop("x-takes")])}
            answers["4XX"] = {"description": "Refused. Nothing has changed.", "content": _json(schemas[0])}
            answers["503"] = {"description": "The store cannot be used now. Try again.", "content": _json(schemas[0])}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}
