"""The ASGI application: one scorer as one Annif project."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from gofast import __version__
from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.scorer import Scorer, Suggestion
from gofast.core.threads import thread_count
from gofast.output import pages
from gofast.server import messages
from gofast.server.batching import Batcher
from gofast.server.bodies import Bodies, from_form, from_json
from gofast.server.openapi import Operation, describe

MAX_RESULTS = 1000
_LOWEST_SCORE = 1e-6  # Annif drops a score of zero.
_MARGIN_SCALE = 4.0  # Spreads the usual margins, from -1.5 to 1, over most of (0, 1).


def create_app(
    scorer: Scorer,
    project: str = "gofast",
    *,
    modified: datetime | None = None,
    threads: int | None = None,
    origins: Sequence[str] = (),
) -> Starlette:
    """An application for any ASGI server. `project` is its id in the routes, and `modified` when it was trained.

    Browsers let the pages of `origins`, such as "https://example.org", read its replies. "*" stands for every page.
    """
    if not re.fullmatch(r"\w[\w.-]*", project, re.ASCII):
        raise InputError(f"a project's id is made of letters, digits, '.', '-' and '_'; got {project!r}")
    middleware = [_allowing(origins)] if origins else []
    api = _Api(scorer, project, modified, thread_count(threads))
    one = "/v1/projects/{project_id}"
    operations = [
        Operation(f"{one}/suggest", api.suggest, messages.Results, messages.Form),
        Operation(
            f"{one}/suggest-batch", api.suggest_batch, list[messages.BatchResults], messages.Batch, messages.Options
        ),
        Operation(one, api.show_project, messages.Project),
        Operation("/v1/projects", api.list_projects, messages.Projects),
        Operation("/v1/vocabs", api.list_vocabs, messages.Vocabularies),
        Operation("/v1/", api.show_info, messages.About),
        Operation("/health", api.health, messages.Health),
        Operation("/explain", api.explain, list[pages.Row], messages.Paper),
    ]
    description = describe(operations)
    page = pages.embedded({"project": project}).join(pages.frame("paste", connects=True))
    bodies = Bodies()
    routes = [
        *(_route(operation, bodies) for operation in operations),
        Route("/v1/openapi.json", _json(description), methods=["GET"]),
        Route("/", HTMLResponse(page), methods=["GET"]),
    ]
    refused = (HTTPException, msgspec.MsgspecError, UnicodeError, RecursionError, InputError, ClientDisconnect)
    return Starlette(routes=routes, middleware=middleware, exception_handlers=dict.fromkeys(refused, _problem))


class _Api:
    def __init__(self, scorer: Scorer, project: str, modified: datetime | None, threads: int) -> None:
        self._batcher = Batcher(scorer, threads)
        self._vocabulary = scorer.vocabulary
        self._uris = {code: self._vocabulary.uri(code) for code in scorer.codes}
        self._margins = scorer.margins
        self._project = messages.Project(
            project_id=project,
            name=project,
            language="en",
            backend={"backend_id": "gofast"},
            vocab=messages.VocabularyInfo(project, ["en"], len(scorer.codes), loaded=True),
            vocab_language="en",
            is_trained=True,
            modification_time=modified.isoformat() if modified else None,
        )

    async def suggest(self, request: Request) -> messages.Results:
        """Suggest codes for a text"""
        self._check_project(request)
        media_type = request.headers.get("content-type", "")
        if "json" in media_type or "multipart" in media_type:
            raise HTTPException(415, "send a form (application/x-www-form-urlencoded), or send JSON to suggest-batch")
        form = await from_form(request, request.state.body, messages.Form)
        return messages.Results((await self._results([form.document()], form))[0])

    async def suggest_batch(self, request: Request) -> list[messages.BatchResults]:
        """Suggest codes for up to 32 texts"""
        self._check_project(request)
        options = await from_form(request, b"", messages.Options)
        texts = from_json(request.state.body, messages.Batch).documents
        found = await self._results([text.document() for text in texts], options)
        return [messages.BatchResults(results, text.document_id) for text, results in zip(texts, found, strict=True)]

    async def explain(self, request: Request) -> list[pages.Row]:
        """Suggest codes for a paper, with the model's own scores and their reasons"""
        paper = from_json(request.state.body, messages.Paper)
        (found,) = await self._batcher.suggest([paper.document()], None, explain=True)
        return pages.rows(self._vocabulary, found)

    async def show_project(self, request: Request) -> messages.Project:
        """Describe a project"""
        self._check_project(request)
        return self._project

    async def list_projects(self, request: Request) -> messages.Projects:
        """List the projects: there is one"""
        return messages.Projects([self._project])

    async def list_vocabs(self, request: Request) -> messages.Vocabularies:
        """List the vocabularies: there is one"""
        return messages.Vocabularies([self._project.vocab])

    async def show_info(self, request: Request) -> messages.About:
        """Give the server's name and version"""
        return messages.About("gofast", __version__)

    async def health(self, request: Request) -> messages.Health:
        """Answer once the model is loaded"""
        return messages.Health("ok")

    def _check_project(self, request: Request) -> None:
        asked, served = request.path_params["project_id"], self._project.project_id
        if asked != served:
            raise HTTPException(404, f"Project '{asked}' not found: this server has '{served}'")

    async def _results(self, documents: Sequence[Document], options: messages.Options) -> list[list[messages.Result]]:
        found = await self._batcher.suggest(documents, min(max(options.limit, 1), MAX_RESULTS))
        return [
            [result for result in map(self._result, suggestions[: options.limit]) if result.score >= options.threshold]
            for suggestions in found
        ]

    def _result(self, found: Suggestion) -> messages.Result:
        score = (1 + math.tanh(found.score * _MARGIN_SCALE / 2)) / 2 if self._margins else found.score
        score = min(max(score, _LOWEST_SCORE), 1.0)
        return messages.Result(self._uris[found.code], found.name or found.code, found.code, score, found.assigned)


def _route(operation: Operation, bodies: Bodies) -> Route:
    async def endpoint(request: Request) -> Response:
        async with bodies.holding(request) as request.state.body:
            return _json(await operation.handler(request))

    return Route(operation.path, endpoint, methods=[operation.method])


def _allowing(origins: Sequence[str]) -> Middleware:
    allowed = [origin.lower().removesuffix("/") for origin in origins]
    for origin in allowed:
        if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*\s]+", origin):
            raise InputError(f"an origin is a scheme and a host, such as https://example.org, or *; got {origin!r}")
    return Middleware(
        CORSMiddleware, allowed, allow_methods=["GET", "POST"], allow_headers=["*"], allow_private_network=True
    )


def _json(value: object, media_type: str = "application/json", **options: Any) -> Response:
    return Response(msgspec.json.encode(value), media_type=media_type, **options)


async def _problem(request: Request, error: Exception) -> Response:
    cause = messages.NOT_UTF8 if isinstance(error, UnicodeDecodeError) else str(error)
    refusal = error if isinstance(error, HTTPException) else HTTPException(400, cause)
    problem = messages.Problem.of(refusal.status_code, refusal.detail)
    return _json(problem, problem.MEDIA_TYPE, status_code=problem.status, headers=refusal.headers)
