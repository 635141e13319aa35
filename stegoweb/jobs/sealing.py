"""Encrypts what a row holds for a short while, under keys derived from the site's secret key."""

import base64
from typing import Any

import msgpack
from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


def _cipher() -> MultiFernet:
    site_keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    keys = [salted_hmac("stegoweb.jobs", "sealing", key, algorithm="sha256").digest() for key in site_keys]
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])


def seal(value: Any) -> bytes:
    # MessagePack keeps text and bytes apart, as a secret needs.
    return _cipher().encrypt(msgpack.packb(value, unicode_errors="surrogatepass"))


def unseal(sealed: bytes | memoryview) -> Any:
    return msgpack.unpackb(_cipher().decrypt(bytes(sealed)), unicode_errors="surrogatepass")
