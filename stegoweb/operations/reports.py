from django.http import HttpRequest
from django.views.debug import SafeExceptionReporterFilter


class AlwaysFilter(SafeExceptionReporterFilter):
    """Django's own filter stands aside in debug mode, and its debug page then prints the form's fields."""

    def is_active(self, request: HttpRequest | None) -> bool:
        return True
