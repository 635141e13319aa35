"""One stream on standard error. No level shows request bodies, websocket frames or local variables."""

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "filters": {"routes": {"()": "stegoweb.operations.reports.RouteFilter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["routes"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Replaces Django's own handlers, one of which mails error reports.
        "django": {"handlers": [], "level": "WARNING"},
        # A 404's path may hold a one-time link.
        "django.request": {"level": "ERROR"},
        "stegoweb": {"level": "INFO"},
        # At debug level uvicorn logs websocket frames, and with them revealed secrets.
        "uvicorn": {"level": "WARNING"},
    },
}

DEFAULT_EXCEPTION_REPORTER_FILTER = "stegoweb.operations.reports.AlwaysFilter"
