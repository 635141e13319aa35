from importlib import import_module

from django.apps import AppConfig
from django.contrib.admin import apps as admin


class PanelConfig(AppConfig):
    name = "stegoweb.panel"
    default = True

    def ready(self) -> None:
        from stegoweb.jobs.signals import job_ended, tidying

        from . import orders

        import_module("stegoweb.panel.admin")
        job_ended.connect(orders.drop_corpus)
        tidying.connect(orders.drop_stray_corpora)


class SiteConfig(admin.SimpleAdminConfig):
    """Django's admin without discovery, so that it shows only what the panel registers."""

    default = False
    default_site = "stegoweb.panel.site.PanelSite"
