"""The one HTTP client: paced, and patient with a busy or failing server."""

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self, TypeVar

import httpx
from socksio import SOCKSError

from gofast import __version__
from gofast.core.errors import GofastError
from gofast.core.progress import SILENT, Progress
from gofast.io.saving import replacing

T = TypeVar("T")

PAUSES = (0.5, 1, 2, 4, 8, 16)  # Seconds before each further attempt.
CONNECTION_ATTEMPTS = 3  # With no network at all, waiting longer only delays the message.
LONGEST_PAUSE = 120
REPLY_LIMIT = 512 << 20  # Of a reply that is held in memory.


class NetworkError(GofastError):
    """A request failed for good. The message never quotes a request or reply, since either can hold a key."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status  # If the server refused.


class BadReply(Exception):
    """A reply that may be right next time. Its argument completes "the server ..."."""

    def __init__(self, problem: str, pause: float = 0) -> None:
        super().__init__(problem)
        self.pause = pause


class Client:
    """Leaves `interval` seconds between requests. It follows the proxy and certificate settings of the environment."""

    def __init__(self, interval: float = 0.0) -> None:
        self._interval = interval
        self._earliest = 0.0
        try:
            self._client = httpx.Client(
                headers={"User-Agent": f"gofast/{__version__}"}, timeout=httpx.Timeout(60, connect=15)
            )
        except OSError as error:
            if error.filename or not (certificates := os.environ.get("SSL_CERT_FILE")):
                raise
            raise NetworkError(f"SSL_CERT_FILE names {certificates}, which cannot be used: {error.strerror}") from None
        except (ValueError, httpx.InvalidURL):
            raise NetworkError(
                "the proxy settings cannot be used: HTTPS_PROXY, HTTP_PROXY and ALL_PROXY take an address such as "
                "http://host:3128 or socks5://host:1080, and NO_PROXY a list of hosts"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._client.close()

    def post(self, url: str, form: Mapping[str, str], parse: Callable[[bytes], T]) -> T:
        """Send a form, and again if `parse` raises BadReply. No redirect is followed, so the form goes nowhere else.

        `parse` also gets a reply of status 400, of which only the text can tell whether the request was at fault.
        """

        def receive(response: httpx.Response) -> T:
            content = bytearray()
            for block in response.iter_bytes():
                content += block
                if len(content) > REPLY_LIMIT:
                    raise NetworkError(f"{response.url.host}: the reply is over the limit of {REPLY_LIMIT >> 20} MB")
            return parse(bytes(content))

        return self._request(url, form, receive)

    def download(self, url: str, path: Path, check: Callable[[Path], T], progress: Progress = SILENT) -> T:
        """Save a file whole or not at all. `check` sees it under a temporary name, and raises to refuse it."""

        def receive(response: httpx.Response) -> T:
            length = response.headers.get("Content-Length", "")
            total = int(length) // 1000 if length.isdecimal() else None
            with replacing(path) as file, progress.step(f"{path.name} (kB)", total) as advance:
                for block in response.iter_bytes():
                    file.write(block)
                    advance(response.num_bytes_downloaded // 1000)
                file.flush()
                return check(Path(file.name))  # type: ignore[attr-defined]

        return self._request(url, None, receive)

    def _request(self, url: str, form: Mapping[str, str] | None, receive: Callable[[httpx.Response], T]) -> T:
        place = url.partition("?")[0].rpartition("@")[2]  # Without a query or a password.
        if os.environ.get("GOFAST_OFFLINE"):
            raise NetworkError(f"{place} is needed, but GOFAST_OFFLINE is set")
        for attempt, pause in enumerate([*PAUSES, 0], 1):
            time.sleep(max(0, self._earliest - time.monotonic()))
            self._earliest = time.monotonic() + self._interval
            try:
                with self._client.stream("POST" if form else "GET", url, data=form, follow_redirects=not form) as reply:
                    _check_status(reply, place)
                    return receive(reply)
            except BadReply as error:
                problem, pause = str(error), max(pause, error.pause)
            except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects):
                raise NetworkError(f"{place}: this is not an address that can be fetched") from None
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, SOCKSError) as error:
                problem = f"could not be reached ({error})"
                if attempt >= CONNECTION_ATTEMPTS:
                    break
            except httpx.RequestError as error:
                problem = (
                    "did not answer in time" if isinstance(error, httpx.TimeoutException) else "cut its reply short"
                )
            self._earliest = max(self._earliest, time.monotonic() + pause)
        raise NetworkError(f"{place}: the server {problem}; gave up after {attempt} attempts")


def _check_status(response: httpx.Response, place: str) -> None:
    status = response.status_code
    problem = f"answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in (408, 429) or status >= 500:
        asked = response.headers.get("Retry-After", "")
        raise BadReply(problem, min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else 0)
    if status != 200 and (status, response.request.method) != (400, "POST"):
        raise NetworkError(f"{place}: the server {problem}", status)
