"""allauth's pages are listed one by one, since those that send mail exist only where mail is set up."""

from allauth.account import views as allauth
from django.urls import include, path, re_path

from .views import account, entrance, mail
from .views.mail import needs_mail

urlpatterns = [
    path("", account.account, name="account"),
    path("tokens/", account.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("delete/", account.delete_account, name="delete_account"),
    path("join/<slug:key>/", entrance.join, name="join"),
    path("login/", entrance.LoginView.as_view(), name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("signup/", entrance.SignupView.as_view(), name="account_signup"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("password/change/", account.change_password, name="account_change_password"),
    path("reauthenticate/", allauth.reauthenticate, name="account_reauthenticate"),
    path("second-factor/", include("stegoweb.accounts.second_factor.urls")),
    path("sso/", include("stegoweb.accounts.sso.urls")),
    path("email/", needs_mail(mail.EmailView.as_view()), name="account_email"),
    path("email/confirm/<key>/", needs_mail(mail.ConfirmEmailView.as_view()), name="account_confirm_email"),
    path("password/reset/", needs_mail(mail.PasswordResetView.as_view()), name="account_reset_password"),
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
