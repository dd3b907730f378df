"""The web application. It gives each job an address, limits requests, and serves the page."""

import asyncio
import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from .. import Grid, WaygridError
from . import api
from .guard import guarded
from .store import Store

MEGABYTE = 1 << 20
MAX_UPLOAD = 64 * MEGABYTE


def make_app(first: Grid, name: str) -> ASGIApp:
    """`first` is the map that a new tab opens on."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise
    # Few jobs run at once, which bounds memory. A hover does not queue behind a long job.
    quick, slow = asyncio.Semaphore(2), asyncio.Semaphore(2)
    routes = [
        _route("/first", lambda request: api.hand_out(request, first.copy(), name), slow),
        _route("/scenes", api.list_scenes, quick),
        _route("/scenes/{number:int}", api.open_scene, quick),
        _route("/generate", api.generate_map, slow),
        _route("/open", api.open_files, slow, MAX_UPLOAD),
        _route("/receive/{width:int}/{height:int}", api.receive, slow, MAX_UPLOAD),
        _route("/maps/{key}/edit", api.edit, quick),
        _route("/maps/{key}/route", api.route, quick),
        _route("/maps/{key}/trace", api.trace, slow),
        _route("/maps/{key}/python", api.python, slow),
        _route("/maps/{key}/walk", api.walk, quick, MAX_UPLOAD),
        _route("/maps/{key}/preview", api.preview, quick, MAX_UPLOAD),
        _route("/maps/{key}/range", api.movement_range, slow),
        _route("/maps/{key}/flow", api.flow, slow),
        _route("/maps/{key}/hatch", api.hatch, slow),
        _route("/maps/{key}/crowd", api.crowd, slow),
        _route("/maps/{key}/download", api.download, slow),
    ]
    page = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    app = Starlette(routes=[Mount("/api", routes=routes), Mount("/", page)])
    app.state.store = Store()
    return guarded(app)


def _route(path: str, job: api.Job, turn: asyncio.Semaphore, limit: int = MEGABYTE) -> Route:
    too_large = f"That is too large: the limit is {limit // MEGABYTE} MB."

    async def endpoint(request: Request) -> Response:
        if int(request.headers.get("content-length", 0)) > limit:
            raise HTTPException(413, too_large)
        store, params = request.app.state.store, request.path_params
        try:
            async with turn:
                body = bytearray()
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        raise HTTPException(413, too_large)
                answer = await run_in_threadpool(lambda: job(api.Request(store, params, body)))
        except (WaygridError, ClientDisconnect) as error:
            return PlainTextResponse(str(error).encode(errors="replace"), 400)
        except MemoryError:
            return PlainTextResponse("There is not enough memory for this map.", 507)
        return Response(answer, media_type="application/octet-stream")

    return Route(path, endpoint, methods=["POST"])
