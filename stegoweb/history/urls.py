from django.urls import path

from . import views

urlpatterns = [
    path("", views.history, name="history"),
    path("export/", views.export, name="export"),
    path("delete/", views.delete_all, name="delete_history"),
    path("<uuid:job_id>/delete/", views.delete_job, name="delete_from_history"),
]
