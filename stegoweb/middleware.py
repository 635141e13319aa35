from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin


class ProxyMiddleware(MiddlewareMixin):
    """Names the setting to fix, where an untrusted proxy would otherwise be redirected to HTTPS for ever."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if (
            settings.SECURE_SSL_REDIRECT
            and not request.is_secure()
            and request.headers.get("X-Forwarded-Proto") == "https"
        ):
            message = f"This site does not trust its proxy. Add {request.META['REMOTE_ADDR']} to STEGOWEB_PROXIES."
            return HttpResponseBadRequest(message, content_type="text/plain")
        return None


class PrivacyMiddleware(MiddlewareMixin):
    """Keeps pages out of caches and form fields out of error reports, and lets forms work under no-referrer."""

    def process_request(self, request: HttpRequest) -> None:
        request.sensitive_post_parameters = "__ALL__"  # type: ignore[attr-defined]
        if request.META.get("HTTP_ORIGIN") == "null":
            _restore_origin(request)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        add_never_cache_headers(response)
        return response


def _restore_origin(request: HttpRequest) -> None:
    """Under no-referrer a browser posts our own forms with "Origin: null", which the CSRF check refuses.

    Sec-Fetch-Site says where the form was, and no page can forge it. Browsers leave it out over plain HTTP, where
    the CSRF token alone then decides.
    """
    source = request.META.get("HTTP_SEC_FETCH_SITE")
    if source == "same-origin":
        request.META["HTTP_ORIGIN"] = f"{request.scheme}://{request.get_host()}"
    elif source is None:
        del request.META["HTTP_ORIGIN"]
