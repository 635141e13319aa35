"""The large files that a browser needs for sealing. All are the library's own, so there is no second copy."""

import gzip
import json
from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.utils.deprecation import MiddlewareMixin

from stego import limits


class Download(NamedTuple):
    read: Callable[[], bytes]
    content_type: str
    cache_control: str


def _bundled(name: str) -> Download:
    """These are part of the format, and can never change."""
    path = resources.files("stego").joinpath(f"store/bundled/{name}.safetensors")
    return Download(path.read_bytes, "application/octet-stream", "public, max-age=31536000, immutable")


def _common_passwords() -> bytes:
    """Shorter ones are refused for their length."""
    from zxcvbn.frequency_lists import FREQUENCY_LISTS  # large, and wanted only here

    passwords = [word for word in FREQUENCY_LISTS["passwords"] if len(word) >= limits.SHORTEST_PASSPHRASE]
    return json.dumps(sorted(passwords), separators=(",", ":")).encode()


DOWNLOADS = {
    "/sealing/compressor-77367cf9.safetensors": _bundled("compressor"),
    "/sealing/word-lists-8bd71388.safetensors": _bundled("word-lists"),
    "/sealing/common-passwords.json": Download(_common_passwords, "application/json", "public, max-age=604800"),
}


@cache
def _content(download: Download, *, gzipped: bool) -> bytes:
    return gzip.compress(download.read(), 6) if gzipped else download.read()


class DownloadsMiddleware(MiddlewareMixin):
    """Answers beside the static files, because whatever a view answers is kept out of caches."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        download = DOWNLOADS.get(request.path)
        if download is None or request.method not in ("GET", "HEAD"):
            return None
        gzipped = bool(re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")))
        content = _content(download, gzipped=gzipped)
        response = HttpResponse(content, content_type=download.content_type)
        response["Content-Length"] = len(content)
        response["Cache-Control"] = download.cache_control
        response["Vary"] = "Accept-Encoding"
        if gzipped:
            response["Content-Encoding"] = "gzip"
        return response
