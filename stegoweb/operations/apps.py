from django.apps import AppConfig
from django.core.checks import register

from .checks import check_settings


class OperationsConfig(AppConfig):
    name = "stegoweb.operations"

    def ready(self) -> None:
        register(check_settings)
