"""The names are those that allauth's views lead to."""

from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from allauth.mfa.webauthn import views as webauthn
from django.urls import path

from . import views
from .views import or_overview

urlpatterns = [
    path("", views.overview, name="mfa_index"),
    path("check/", views.CheckView.as_view(), name="mfa_authenticate"),
    path("app/add/", views.add_app, name="mfa_activate_totp"),
    path("app/remove/", or_overview(totp.deactivate_totp), name="mfa_deactivate_totp"),
    path("passkeys/add/", webauthn.add_webauthn, name="mfa_add_webauthn"),
    path("passkeys/<int:pk>/remove/", or_overview(views.RemovePasskeyView.as_view()), name="mfa_remove_webauthn"),
    path("codes/", or_overview(codes.view_recovery_codes), name="mfa_view_recovery_codes"),
    path("codes/new/", codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("codes/download/", or_overview(codes.download_recovery_codes), name="mfa_download_recovery_codes"),
]
