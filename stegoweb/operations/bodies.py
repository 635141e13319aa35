"""Refuses a large request before it is read. Django would spool all of it to disk, and only then look at its size."""

import json
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.http.cookie import parse_cookie

from stego import limits
from stegoweb.accounts.sessions import ReadOnlySession


class BodyLimit:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        declared = int(headers.get(b"content-length", 0))
        limit = settings.REQUEST_BYTES
        if declared > limit and scope["path"].startswith("/admin/") and await _is_staff(headers):
            limit = settings.STAFF_UPLOAD_BYTES
        if declared > limit:
            return await _refuse(send, limit, headers)
        received = 0

        async def counted() -> Any:
            """A chunked body declares no length."""
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                await _refuse(send, limit, headers)
                return {"type": "http.disconnect"}
            return message

        return await self.application(scope, counted, send)


@database_sync_to_async
def _is_staff(headers: dict[bytes, bytes]) -> bool:
    key = parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)
    return ReadOnlySession(key).user().is_staff


async def _refuse(send: Any, limit: int, headers: dict[bytes, bytes]) -> None:
    if limit == settings.REQUEST_BYTES:
        sizes = f"A secret can be {limits.SECRET_BYTES // 1024} KiB, and a pasted text {limits.PASTE_BYTES // 10**6} MB"
    else:
        sizes = f"A corpus can be {limits.CORPUS_BYTES // 10**6} MB, and a model {limits.MODEL_BYTES // 10**6} MB"
    message = f"That is too large to send. {sizes} at most."
    for_people = b"text/html" in headers.get(b"accept", b"")
    kind, body = (b"text/plain", message) if for_people else (b"application/json", json.dumps({"detail": message}))
    reply = [(b"content-type", kind), (b"cache-control", b"no-store"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": reply})
    await send({"type": "http.response.body", "body": body.encode()})
