"""A job's websocket. It sends the row as it stands, again on each change or question, and closes when the job ends."""

import logging
from typing import Any, cast

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.db import Error as DatabaseError
from django.urls import path, re_path
from redis.exceptions import RedisError

from stegoweb.accounts.sessions import ReadOnlySession
from stegoweb.jobs import updates
from stegoweb.jobs.models import OPEN_STATES, Job, JobQuerySet
from stegoweb.jobs.owners import Owner, may_visit

from . import panels

logger = logging.getLogger(__name__)


async def not_found(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.http.response.start", "status": 404, "headers": []})
    await send({"type": "websocket.http.response.body", "body": b""})


class JobSocket(AsyncJsonWebsocketConsumer):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.job_id = scope["url_route"]["kwargs"]["job_id"]
        self.session_key = scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        self.last: dict[str, Any] | None = None
        self.ended = False
        if not await self.may_see():
            return await not_found(scope, receive, send)
        # Channels joins the group before `connect`, so no change can fall between the first reading and the next.
        self.groups = [updates.group(self.job_id)]
        try:
            return await super().__call__(scope, receive, send)
        except (RedisError, DatabaseError) as error:
            logger.warning("job=%s dropped a socket, whose page will poll: %r", self.job_id, error)
            return await send({"type": "websocket.close", "code": 1013})

    def visible_jobs(self) -> JobQuerySet:
        """Asked before every message, so that a socket gets nothing once its user is signed out or switched off."""
        session = ReadOnlySession(self.session_key)
        user = session.user()
        if not may_visit(user):
            return Job.objects.none()
        return Job.objects.visible_to(Owner.of_session(user, session))

    @database_sync_to_async
    def may_see(self) -> bool:
        return self.visible_jobs().filter(pk=self.job_id).exists()

    @database_sync_to_async
    def read(self) -> dict[str, Any] | None:
        job = self.visible_jobs().defer("sealed_input").filter(pk=self.job_id).first()
        return panels.news(job) if job else None

    async def connect(self) -> None:
        await self.accept()
        await self.job_changed()

    async def receive(self, *_: Any, **__: Any) -> None:
        """Any message asks for the row. A page asks after a silence, which also shows it that the socket lives."""
        self.last = None
        await self.job_changed()

    async def job_changed(self, _: Any = None) -> None:
        if self.ended:
            return
        news = await self.read()
        if news and news != self.last:
            self.last = news
            await self.send_json(news)
        if not news or news["state"] not in OPEN_STATES:
            self.ended = True
            await self.close()


socket_routes = [path("jobs/<uuid:job_id>/socket", JobSocket.as_asgi()), re_path("", cast(Any, not_found))]
