"""The table's routes, and the guards that every request must pass."""

import asyncio
import hashlib
import json
import re
import secrets
import time
from collections.abc import Collection
from threading import Event

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from sim.report.html import rendered
from sim.web.commands import COMMAND, MOST_NAME_LETTERS
from sim.web.host import Host, RefusedError
from sim.web.links import Visitor
from sim.web.pages import moment_json, screen_json, table_json
from sim.web.screens import Screen

MOST_BODY_BYTES = 8_192
# A page's question for news is answered when there is some, or else after this long.
_POLL_SECONDS, _GLANCE_SECONDS = 20.0, 0.005
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    # A page's address holds its token.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_SUCH_LINK = "There is no seat at this link. Ask whoever started the table for yours."


def make_app(host: Host, host_names: Collection[str], address: str, closing: Event) -> Starlette:
    """`address` begins the links that the table's page lists."""
    routes = _Routes(host, address, closing)
    return Starlette(
        routes=[
            Route("/{token}", routes.page),
            Route("/{token}/state", routes.state),
            Route("/{token}/moment", routes.moment),
            Route("/{token}/command", routes.command, methods=["POST"]),
        ],
        middleware=[Middleware(_OwnPagesOnly, host_names)],
        exception_handlers={RefusedError: _refusal, HTTPException: _refusal},
    )


def _refusal(request: Request | None, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = RefusedError(error.status_code, _NO_SUCH_LINK if error.status_code == 404 else error.detail)
    assert isinstance(error, RefusedError)
    if request and "text/html" in request.headers.get("accept", ""):
        # A person has opened the link, and would otherwise be shown JSON.
        return PlainTextResponse(str(error), error.status, _HEADERS)
    return JSONResponse({"error": str(error)}, error.status, _HEADERS)


class _OwnPagesOnly:
    """Keeps other sites out, also one whose name has been made to point at this machine."""

    def __init__(self, app: ASGIApp, host_names: Collection[str]) -> None:
        self._app, self._host_names = app, host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._objection(Headers(scope=scope))
        await (_refusal(None, refusal) if refusal else self._app)(scope, receive, send)

    def _objection(self, headers: Headers) -> RefusedError | None:
        authority = headers.get("host", "").lower()
        name = re.sub(r":\d+$", "", authority).removeprefix("[").removesuffix("]")
        if name not in self._host_names:
            return RefusedError(
                403, "The table does not answer to that host name. Use the link that it printed."
            )
        # A link may be followed from anywhere, such as a chat.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_foreign &= headers.get("sec-fetch-dest") != "document"
        if is_foreign or headers.get("origin", f"http://{authority}").lower() != f"http://{authority}":
            return RefusedError(403, "The table answers only its own pages.")
        return None


class _Routes:
    def __init__(self, host: Host, address: str, closing: Event) -> None:
        self._host, self._address, self._closing = host, address, closing

    def _visitor(self, request: Request) -> Visitor:
        if visitor := self._host.links.visitor(request.path_params["token"]):
            return visitor
        raise RefusedError(404, _NO_SUCH_LINK)

    async def page(self, request: Request) -> Response:
        self._visitor(request)
        page = rendered("play.html", nonce=secrets.token_urlsafe(), most_name_letters=MOST_NAME_LETTERS)
        return HTMLResponse(page, headers=_HEADERS)

    async def state(self, request: Request) -> Response:
        """The table, and the screen of the `seat` that is asked for, once they differ from `version`."""
        host, deadline, seat = self._host, time.monotonic() + _POLL_SECONDS, _number(request, "seat")
        host.welcome(self._visitor(request))
        while True:
            changes, visitor = host.changes, self._visitor(request)
            data = table_json(host, visitor)
            screen = host.screen(visitor, seat) if seat is not None and seat in data["mine"] else None
            version = _version(data, screen)
            if version != request.query_params.get("version") or not await self._changes_after(
                changes, deadline
            ):
                break
        if "host" in data:
            data["host"]["address"] = self._address
        if screen:
            since = _number(request, "since") if request.query_params.get("game") == screen.game else None
            data["screen"] = await run_in_threadpool(screen_json, screen, since, host.names)
            host.note_sent(screen)
        return JSONResponse(data | {"version": version}, headers=_HEADERS)

    async def _changes_after(self, changes: int, deadline: float) -> bool:
        while self._host.changes == changes:
            if time.monotonic() > deadline or self._closing.is_set():
                return False
            await asyncio.sleep(_GLANCE_SECONDS)
        return True

    async def moment(self, request: Request) -> Response:
        screen = self._host.screen(self._visitor(request), _number(request, "seat") or 0)
        if (number := _number(request, "number") or 0) >= len(screen.moments):
            raise RefusedError(409, "The game has no such moment.")
        data = await run_in_threadpool(moment_json, screen, number, self._host.names)
        return JSONResponse(data, headers=_HEADERS)

    async def command(self, request: Request) -> Response:
        visitor, body = self._visitor(request), b""
        if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            raise RefusedError(415, "A command must be sent as JSON.")
        async for piece in request.stream():
            if len(body := body + piece) > MOST_BODY_BYTES:
                raise RefusedError(413, f"A command may have {MOST_BODY_BYTES:,} bytes at most.")
        try:
            command = COMMAND.validate_json(body)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"][1:]))[:60] or "the command"
            raise RefusedError(400, f"Cannot read {place}: {fault['msg']:.200}.") from None
        # The command is carried out even if its sender goes away.
        await asyncio.shield(asyncio.wrap_future(self._host.submit(visitor, command)))
        return JSONResponse({}, headers=_HEADERS)


def _number(request: Request, name: str) -> int | None:
    if (text := request.query_params.get(name)) and not re.fullmatch(r"[0-9]{1,9}", text):
        raise RefusedError(400, f"{name} must be a whole number.")
    return int(text) if text else None


def _version(data: object, screen: Screen | None) -> str:
    """It is made only of what the visitor is sent, so that it changes only when that does."""
    shown = screen and [screen.seat, screen.turn, len(screen.moments), len(screen.happenings), screen.turn_of]
    extras = screen and [screen.view.decision is None, screen.view.outcome is None, screen.hint is None]
    return hashlib.sha256(json.dumps([data, shown, extras]).encode()).hexdigest()[:16]
