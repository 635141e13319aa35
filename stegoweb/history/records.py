"""A person's data as JSON, for the API and for the export."""

import json
from collections.abc import AsyncIterator
from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder

from stegoweb.accounts import second_factor, sso
from stegoweb.accounts.models import Change, Token
from stegoweb.jobs import services
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner

from . import listing

EXPORT_PAGE = 100


def record(job: Job) -> dict[str, Any]:
    return {
        "id": job.id,
        "kind": job.kind,
        "sealed": job.is_sealed,
        "state": job.state,
        "label": job.label,
        "method": job.method or None,
        "model": job.model_name or None,
        "text": job.cover or None,
        "serial": job.serial or None,
        "figures": {name: value for name, value in job.figures.items() if name not in ("plot", "winner")},
        "error": job.error or None,
        "error_code": job.error_code or None,
        "error_field": job.error_field or None,
        "created_at": job.created_at,
        "finished_at": job.finished_at,
        "expires_at": services.expiry_of(job),
    }


def _account(user: User) -> dict[str, Any]:
    return {
        "username": user.username,
        "email": user.email,
        "admin": user.is_staff,
        "joined_at": user.date_joined,
        "signed_in_at": user.last_login,
        "history_days": services.days_kept(user),
        "tokens": list(Token.objects.filter(user=user).values("name", "created_at", "used_at")),
        "single_sign_on": sso.is_connected(user),
        "second_factors": list(second_factor.factors(user).values("type", "created_at", "last_used_at")),
        "changes": list(Change.objects.filter(owner=user).order_by("pk").values("at", "action")),
    }


def _json(value: Any) -> str:
    # Escaped to ASCII, so that no label can act on the terminal that shows the file.
    return json.dumps(value, cls=DjangoJSONEncoder)


async def export(user: User) -> AsyncIterator[str]:
    """One JSON document, a job to a line. Asynchronous because ASGI would gather a plain iterator in memory."""
    yield f'{{"account": {_json(await sync_to_async(_account)(user))},\n"jobs": [\n'
    jobs, before = listing.matching(Owner(user=user)), None
    while True:
        page = await sync_to_async(listing.page)(jobs, before=before, size=EXPORT_PAGE)
        yield (",\n" if before and page.jobs else "") + ",\n".join(_json(record(job)) for job in page.jobs)
        if not (before := page.older):
            break
    yield "\n]}\n"
