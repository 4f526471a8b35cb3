"""Suggestions over HTTP, by the REST routes of Annif. Needs the `server` extra."""

from gofast.core.errors import GofastError

try:
    from gofast.server.app import create_app
    from gofast.server.listening import serve
except ModuleNotFoundError as error:
    raise GofastError(f"the server needs {error.name}: pip install 'gofast[server]'") from error

__all__ = ["create_app", "serve"]
