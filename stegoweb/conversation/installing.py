"""What lets a phone install the page, and share a text to it."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

# It shows on the home screen, in the share sheet and on the tab, so it says nothing of what the page does.
APP_NAME = "Notes"
ICON_SIZES = (192, 512)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"conversation/icon-{size}.png"), "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in ICON_SIZES
    ]
    values = {
        "name": APP_NAME,
        "start_url": reverse("conversation:page"),
        "scope": "/",  # so that the contacts and the sign-in open inside the app
        "display": "standalone",
        "background_color": "#f6f5f0",
        "icons": icons,
        # By GET, the text would be in the address, and so in the browser's history and in a proxy's log.
        "share_target": {
            "action": reverse("conversation:share"),
            "method": "POST",
            "enctype": "multipart/form-data",
            "params": {"text": "text"},
        },
    }
    return JsonResponse(values, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file, because a service worker controls only the addresses beside and below its own."""
    return render(request, "conversation/service-worker.js", {"app_name": APP_NAME}, content_type="text/javascript")


@csrf_exempt
def missed_share(request: HttpRequest) -> HttpResponse:
    """Reached only when the browser has lost the service worker. The text is left unread."""
    return redirect(f"{reverse('conversation:page')}?missed")
