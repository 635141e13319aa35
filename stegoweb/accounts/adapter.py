import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse

logger = logging.getLogger(__name__)


class Adapter(DefaultAccountAdapter):
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A mail server that is down must not turn a sign-up that worked into an error page."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Mail was not sent (%s). Check EMAIL_URL.", type(error).__name__)
            messages.error(self.request, "The mail could not be sent. Try again later, or tell an admin.")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")
