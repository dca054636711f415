"""The explorer's server. Its calls, under /_api/, are for its own page and may change."""

import asyncio
import contextlib
import json
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from tilework.errors import InputError
from tilework.web import calls
from tilework.web.pool import Pool

MAX_REQUEST_BYTES = 64_000
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_TYPES[".svg"] = "image/svg+xml"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _reply(content: bytes, status: int = 200, kind: str = "application/json") -> Response:
    return Response(content, status, _HEADERS, kind)


def _refuse(status: int, reason: str) -> Response:
    return _reply(json.dumps({"error": reason}).encode(), status)


def _is_foreign(request: Request, port: int) -> bool:
    """Another site's page can reach loopback, but cannot forge these two headers."""
    host, names = request.headers.get("host", ""), ("127.0.0.1", "localhost")
    allowed = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())
    return (
        host not in allowed or request.headers.get("origin", f"http://{host}") != f"http://{host}"
    )


async def _body(request: Request) -> bytes | None:
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_REQUEST_BYTES:
            return None
    return content


def application(port: int) -> Starlette:
    pool = Pool()
    # The page's files are read once, here, so no request ever leads to the file system.
    folder = Path(__file__).with_name("static")
    files = (file for file in folder.iterdir() if file.suffix in _TYPES)
    pages = {file.name: (file.read_bytes(), _TYPES[file.suffix]) for file in files}

    async def page(request: Request) -> Response:
        if _is_foreign(request, port):
            return _refuse(403, "this server answers its own page alone")
        stored = pages.get(request.path_params["name"] or "index.html")
        return (
            _reply(stored[0], kind=stored[1]) if stored else _refuse(404, "there is no such page")
        )

    async def call(request: Request) -> Response:
        if _is_foreign(request, port):
            return _refuse(403, "this server answers its own page alone")
        if (name := request.path_params["name"]) not in (*calls.CALLS, "progress"):
            return _refuse(404, "there is no such call")
        try:
            if (content := await asyncio.wait_for(_body(request), 10)) is None:
                return _refuse(413, f"a request may have {MAX_REQUEST_BYTES:,} bytes at most")
            data = json.loads(content)
        except (ValueError, RecursionError, TimeoutError, ClientDisconnect):
            data = None
        if not isinstance(data, dict):
            return _refuse(400, "a request must be a JSON object")
        if name == "progress":
            return _reply(json.dumps(pool.progress).encode())
        if name in calls.QUICK:
            return _reply(json.dumps(await run_in_threadpool(calls.answer, name, data)).encode())
        return _reply(await pool.ask(name, data, request.is_disconnected))

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        warming = asyncio.ensure_future(pool.ask("warm_up", {}, lambda: asyncio.sleep(0, False)))
        await pool.stock()
        yield
        await pool.close()
        await warming

    routes = [Route("/_api/{name}", call, methods=["POST"]), Route("/{name:path}", page)]
    return Starlette(routes=routes, lifespan=lifespan)


def serve(port: int, open_browser: bool) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        reason = (
            "it is in use or not allowed" if isinstance(error, OSError) else "ports run to 65535"
        )
        raise InputError(
            f"cannot listen on port {port}: {reason}", "choose another with {port}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    address = f"http://127.0.0.1:{port}/"
    print(address, flush=True)
    print("The explorer is at that address. Ctrl-C stops it.", file=sys.stderr)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    config = uvicorn.Config(
        application(port), log_level="critical", timeout_graceful_shutdown=0, ws="none"
    )
    uvicorn.Server(config).run([listener])
