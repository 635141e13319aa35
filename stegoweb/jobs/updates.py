"""Tells open pages that a row has changed. Only that is sent: each socket then reads the row for itself."""

import asyncio
import logging
from functools import partial
from uuid import UUID

from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 2

_loop: asyncio.AbstractEventLoop | None = None
_failing = False


def send_from(loop: asyncio.AbstractEventLoop | None) -> None:
    """The in-memory layer is not thread-safe and Redis may be slow, so other threads hand their news to one loop."""
    global _loop
    _loop = loop


def group(job_id: UUID) -> str:
    return f"job.{job_id}"


def announce(job_id: UUID) -> None:
    transaction.on_commit(partial(_hand_over, job_id))


def _hand_over(job_id: UUID) -> None:
    if _loop is not None:
        asyncio.run_coroutine_threadsafe(_send(job_id), _loop)


async def _send(job_id: UUID) -> None:
    """A page that hears nothing asks again, so lost news costs only a moment. Each outage is logged once."""
    global _failing
    try:
        await asyncio.wait_for(get_channel_layer().group_send(group(job_id), {"type": "job.changed"}), TIMEOUT_SECONDS)
    except Exception as error:
        if not _failing:
            # The repr of Redis's errors leaves out the reason.
            reason = str(error) or type(error).__name__
            logger.warning("Live updates cannot be sent, so pages will lag. Check REDIS_URL: %s", reason)
        _failing = True
    else:
        _failing = False
