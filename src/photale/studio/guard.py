"""Keeping other sites out. A page elsewhere can make a browser call loopback, by its address or by its own name."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from photale.studio.uploads import MAX_MEGABYTES

JSON_MEGABYTES = 1

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")
_HEADERS = {
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        await (JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app)(scope, receive, marked)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    own = f"http://{headers.get('host')}"
    if not _LOOPBACK.fullmatch(headers.get("host", "")):
        return 403, "the studio answers only at 127.0.0.1 and localhost"
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and scope["path"] != "/"
    if foreign or headers.get("origin", own) != own:
        return 403, "the studio refuses requests from other sites"
    if "transfer-encoding" in headers:
        return 411, "a request with a body needs a Content-Length"
    megabytes = MAX_MEGABYTES if scope["path"].endswith("/uploads") else JSON_MEGABYTES
    if int(headers.get("content-length", 0)) > megabytes * 1e6:
        return 413, f"the request is past the limit of {megabytes} MB"
    return None
