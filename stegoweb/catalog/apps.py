from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


def _register_builtin(**kwargs: Any) -> None:
    from . import builtin

    builtin.register()


class CatalogConfig(AppConfig):
    name = "stegoweb.catalog"
    verbose_name = "Models"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        post_migrate.connect(_register_builtin, sender=self)
