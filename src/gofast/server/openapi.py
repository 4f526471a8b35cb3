"""The table of routes, and the OpenAPI description that is made from it."""

from collections.abc import Awaitable, Callable, Sequence
from inspect import getdoc
from typing import Any, NamedTuple

import msgspec
from starlette.requests import Request

from gofast import __version__
from gofast.server.messages import MAX_REQUEST_BYTES, Form, Problem


class Operation(NamedTuple):
    """A route. With a body it is a POST, and otherwise a GET. The handler's docstring describes it."""

    path: str
    handler: Callable[[Request], Awaitable[object]]
    reply: Any
    body: Any = None
    query: Any = None

    @property
    def method(self) -> str:
        return "post" if self.body else "get"


def describe(operations: Sequence[Operation]) -> dict[str, Any]:
    schemas: dict[str, Any] = {}

    def content(media_type: str, kind: Any) -> dict[str, Any]:
        (schema,), components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
        schemas.update(components)
        return {"content": {media_type: {"schema": schema}}}

    def operation_object(operation: Operation) -> dict[str, Any]:
        parameters = []
        if "{project_id}" in operation.path:
            parameters.append({"name": "project_id", "in": "path", "required": True, "schema": {"type": "string"}})
        if operation.query:
            fields = msgspec.json.schema(operation.query)["$defs"][operation.query.__name__]["properties"]
            parameters += [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]
        described: dict[str, Any] = {
            "operationId": operation.handler.__name__,
            "summary": getdoc(operation.handler),
            "parameters": parameters,
            "responses": {
                "200": {"description": "Success", **content("application/json", operation.reply)},
                "4XX": {"description": "A refused request", **content(Problem.MEDIA_TYPE, Problem)},
            },
        }
        if operation.body:
            media_type = "application/x-www-form-urlencoded" if operation.body is Form else "application/json"
            described["requestBody"] = {"required": True, **content(media_type, operation.body)}
        return described

    about = f"The REST routes of Annif. A request's body may have up to {MAX_REQUEST_BYTES:,} bytes."
    return {
        "openapi": "3.1.0",
        "info": {"title": "gofast", "version": __version__, "description": about},
        "paths": {operation.path: {operation.method: operation_object(operation)} for operation in operations},
        "components": {"schemas": schemas},
    }
