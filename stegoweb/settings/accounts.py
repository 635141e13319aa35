"""Signing in, and the apps that come with an account."""

ACCOUNT_APPS = ["django.contrib.admin"]
ACCOUNT_MIDDLEWARE: list[str] = []
ACCOUNT_CONTEXT_PROCESSORS: list[str] = []
