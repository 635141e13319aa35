"""What a web process does besides answering requests."""

import asyncio
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings

from stegoweb.accounts import mailing
from stegoweb.jobs import expiry, updates
from stegoweb.jobs.repeating import Repeater
from stegoweb.worker import embedded, recovery

RECOVERY_SECONDS = 2


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    updates.send_from(asyncio.get_running_loop())
    expiry.start()
    Repeater(mailing.send_waiting, mailing.ROUND_SECONDS).start()
    if not settings.REDIS_URL:
        embedded.start()
    with Repeater(recovery.recover, RECOVERY_SECONDS):
        await send({"type": "lifespan.startup.complete"})
        await receive()
    updates.send_from(None)
    if not settings.REDIS_URL:
        await sync_to_async(Repeater.attempt)(embedded.stop)
    await send({"type": "lifespan.shutdown.complete"})
