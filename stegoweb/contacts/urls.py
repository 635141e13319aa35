from django.urls import path

from . import views

urlpatterns = [
    path("", views.contacts, name="contacts"),
    path("end-session/", views.end_session, name="end_session"),
]
