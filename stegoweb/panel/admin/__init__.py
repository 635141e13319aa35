"""The panel's lists. Importing these modules registers them."""

from django.contrib import admin

from . import changes, invitations, jobs, models, people, pools, starts

__all__ = ["changes", "invitations", "jobs", "models", "people", "pools", "starts"]

# It would go round the services, which cancel jobs and guard models.
admin.site.disable_action("delete_selected")
