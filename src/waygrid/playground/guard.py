"""Keeps other web sites away from the server, and the page away from other sites."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _is_foreign(headers: Headers, path: str) -> bool:
    host = headers.get("host", "").lower()
    if not _LOOPBACK.fullmatch(host) or headers.get("origin") not in (None, f"http://{host}"):
        return True
    # A request for another site's image has no Origin. A link to the page itself is fine.
    site = headers.get("sec-fetch-site", "none")
    return path.startswith("/api/") and site not in ("none", "same-origin")


def guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = app
        if _is_foreign(Headers(scope=scope), scope["path"]):
            answer = PlainTextResponse("The playground answers only its own page.", 403)
        await answer(scope, receive, send_with_headers)

    return guard
