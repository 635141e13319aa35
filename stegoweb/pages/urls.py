from django.urls import path

from . import calls, compose, views

urlpatterns = [
    path("", compose.hide, name="hide"),
    path("reveal/", compose.reveal, name="reveal"),
    path("jobs/<uuid:job_id>/", views.page, name="job"),
    path("jobs/<uuid:job_id>/status", views.status, name="job-status"),
    path("jobs/<uuid:job_id>/cancel/", views.cancel, name="job-cancel"),
    path("jobs/<uuid:job_id>/wipe/", views.wipe, name="job-wipe"),
    path("jobs/<uuid:job_id>/download", views.download, name="job-download"),
    path("jobs/<uuid:job_id>/download/<int:number>", views.download, name="job-download"),
    path("jobs/<uuid:job_id>/verdict", calls.verdict),
    path("jobs/<uuid:job_id>/alternatives", calls.alternatives),
    path("jobs/<uuid:job_id>/rewrite", calls.rewrite),
    path("calls/token", calls.token),
    path("calls/write", calls.write),
    path("calls/find", calls.find),
]
