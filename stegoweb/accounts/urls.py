"""allauth's pages are listed one by one, since those that send mail exist only where mail is set up."""

from allauth.account import views as allauth
from django.urls import path, re_path

from . import views
from .views import needs_mail

urlpatterns = [
    path("", views.account, name="account"),
    path("tokens/", views.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("delete/", views.delete_account, name="delete_account"),
    path("join/<slug:key>/", views.join, name="join"),
    path("login/", views.LoginView.as_view(), name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("signup/", allauth.signup, name="account_signup"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("password/change/", allauth.password_change, name="account_change_password"),
    path("email/", needs_mail(allauth.email), name="account_email"),
    path("email/sent/", needs_mail(allauth.email_verification_sent), name="account_email_verification_sent"),
    path("email/confirm/<key>/", needs_mail(allauth.confirm_email), name="account_confirm_email"),
    path("password/reset/", needs_mail(allauth.password_reset), name="account_reset_password"),
    path("password/reset/sent/", needs_mail(allauth.password_reset_done), name="account_reset_password_done"),
    path(
        "password/reset/done/",
        needs_mail(allauth.password_reset_from_key_done),
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        needs_mail(allauth.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
]
