"""The server: pages and API over HTTP, job updates over websockets, and the work that goes on beside them."""

import os

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import OriginValidator
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stegoweb.settings")
django_application = get_asgi_application()

# These import models, which Django must be set up for.
from stegoweb.operations.bodies import BodyLimit  # noqa: E402
from stegoweb.operations.lifespan import lifespan  # noqa: E402
from stegoweb.pages.sockets import socket_routes  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": BodyLimit(django_application),
        "websocket": OriginValidator(CookieMiddleware(URLRouter(socket_routes)), settings.CSRF_TRUSTED_ORIGINS),
        "lifespan": lifespan,
    }
)
