"""Running the application on a socket."""

import ipaddress
import os
import socket
from collections.abc import Sequence

import uvicorn
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp

from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.server.connections import Connection


def serve(
    app: ASGIApp, host: str = "127.0.0.1", port: int = 5000, *, names: Sequence[str] = (), progress: Progress = SILENT
) -> None:
    """Answer requests until a signal comes. Port 0 takes a free one; the address is noted on `progress`.

    On loopback only requests addressed to this machine, or to one of `names`, are answered. Otherwise any web page
    could reach the server by pointing its own domain at 127.0.0.1.
    """
    if not 0 <= port <= 65535:
        raise InputError(f"the port must be from 0 to 65535; got {port}")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"cannot listen on {host}, port {port} ({reason}): choose another host or port") from None
    with listener:
        address, port = listener.getsockname()[:2]
        name = f"[{address}]" if ":" in address else address
        if names or ipaddress.ip_address(address).is_loopback:
            app = TrustedHostMiddleware(app, [name, host, "localhost", *names], www_redirect=False)
        progress.note(f"serving on http://{name}:{port}/ (Ctrl-C stops)")
        config = uvicorn.Config(app, http=Connection, ws="none", log_level="warning", access_log=False)
        uvicorn.Server(config).run([listener])
