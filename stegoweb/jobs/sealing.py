"""Encrypts what a row holds for a short while, under keys derived from the site's secret key."""

import base64
from typing import Any

import msgpack
from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Job


def _cipher() -> MultiFernet:
    site_keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    keys = [salted_hmac("stegoweb.jobs", "sealing", key, algorithm="sha256").digest() for key in site_keys]
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])


def seal(value: Any) -> bytes:
    # MessagePack keeps text and bytes apart, as a secret needs.
    return _cipher().encrypt(msgpack.packb(value, unicode_errors="surrogatepass"))


def unseal(sealed: bytes | memoryview) -> Any:
    return msgpack.unpackb(_cipher().decrypt(bytes(sealed)), unicode_errors="surrogatepass")


def unless_wiped(job: Job, sealed: bytes | memoryview | None) -> Any:
    """One of an ended job's encrypted values, or None once its time is up."""
    if sealed is None or job.secret_expires_at is None or job.secret_expires_at <= timezone.now():
        return None
    try:
        return unseal(sealed)
    except InvalidToken:  # The site's key was replaced, which is as good as a wipe.
        return None
