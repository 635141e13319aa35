from django.urls import path

from . import installing, views

app_name = "conversation"

urlpatterns = [
    path("", views.page, name="page"),
    path("manifest.json", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service-worker"),
    path("share/", installing.missed_share, name="share"),
]
