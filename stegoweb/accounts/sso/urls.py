from allauth.socialaccount.providers.openid_connect.views import callback
from django.conf import settings
from django.urls import path

from . import views

PROVIDER = {"provider_id": settings.OIDC_PROVIDER_ID}

urlpatterns = [
    path("", views.start, PROVIDER, name="openid_connect_login"),
    path("callback/", callback, PROVIDER, name="openid_connect_callback"),
    path("again/", views.reauthenticate, name="sso_reauthenticate"),
]
