"""Redis's address and its connections' options, read once so that Celery and Channels treat it alike."""

import socket
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django.core.exceptions import ImproperlyConfigured

from .environment import STALL_SECONDS, text

_CERTIFICATE_HINT = "For a certificate that this machine does not trust, add ?ssl_ca_certs=/path/to/ca.pem."


def _split_tls(url: str) -> tuple[str, dict[str, Any]]:
    """Left to itself, Celery accepts any certificate, and the two libraries spell the options differently."""
    address, _, query = url.partition("?")
    options = dict(parse_qsl(query))
    tls: dict[str, Any] = {name: options.pop(name) for name in list(options) if name.startswith("ssl_")}
    if not address.startswith("rediss://"):
        if tls:
            raise ImproperlyConfigured("REDIS_URL has TLS options, so start it with rediss://.")
        return url, {}
    verifies = tls.get("ssl_cert_reqs", "required").lower() in ("required", "cert_required")
    if not verifies or tls.get("ssl_check_hostname", "true").lower() != "true":
        raise ImproperlyConfigured(f"REDIS_URL may not turn off the check of Redis's certificate. {_CERTIFICATE_HINT}")
    tls |= {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    return f"{address}?{urlencode(options)}" if options else address, tls


REDIS_URL, REDIS_TLS = _split_tls(text("REDIS_URL"))

# An idle worker waits on its connection without a timeout, so only the kernel can tell that it has stalled.
_tcp_options = {
    "TCP_KEEPIDLE": max(1, STALL_SECONDS // 2),
    "TCP_KEEPINTVL": 1,
    "TCP_USER_TIMEOUT": STALL_SECONDS * 1000,
}
REDIS_KEEPALIVE = {
    "socket_keepalive": True,
    # Only Linux has all three.
    "socket_keepalive_options": {
        getattr(socket, name): value for name, value in _tcp_options.items() if hasattr(socket, name)
    },
}
