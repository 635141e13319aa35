from django.urls import path

from . import compose, views

urlpatterns = [
    path("", compose.hide, name="hide"),
    path("reveal/", compose.reveal, name="reveal"),
    path("jobs/<uuid:job_id>/", views.page, name="job"),
    path("jobs/<uuid:job_id>/status", views.status, name="job-status"),
    path("jobs/<uuid:job_id>/cancel/", views.cancel, name="job-cancel"),
    path("jobs/<uuid:job_id>/wipe/", views.wipe, name="job-wipe"),
    path("jobs/<uuid:job_id>/download", views.download, name="job-download"),
]
