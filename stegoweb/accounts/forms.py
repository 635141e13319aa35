from typing import Any

from allauth.account import forms as allauth
from allauth.account.fields import PasswordField
from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.template.defaultfilters import pluralize

from . import people, sso, tokens

NEW_PASSWORD = "At least 10 characters, and not a common one."


class Plain(forms.BaseForm):
    """Gives allauth's forms this site's wording, and drops placeholders that repeat the label."""

    wording: dict[str, tuple[str, str]] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            field.label, field.help_text = self.wording.get(name, (field.label, ""))


class LoginForm(Plain, allauth.LoginForm):
    wording = {"remember": ("Stay signed in", "")}


class SignupForm(Plain, allauth.SignupForm):
    wording = {
        "email": ("Email (optional)", "Only used to reset your password, once you have confirmed it."),
        "password1": ("Password", NEW_PASSWORD),
        "password2": ("Password again", ""),
    }


class ResetPasswordKeyForm(Plain, allauth.ResetPasswordKeyForm):
    wording = {"password1": ("New password", NEW_PASSWORD), "password2": ("New password again", "")}


class ChangePasswordForm(Plain, allauth.ChangePasswordForm):
    wording = {"oldpassword": ("Current password", ""), **ResetPasswordKeyForm.wording}


class ResetPasswordForm(Plain, allauth.ResetPasswordForm):
    def clean_email(self) -> str:
        """allauth would also write to an unconfirmed address, which may be a stranger's."""
        email = super().clean_email()
        owners = EmailAddress.objects.get_users_for(email)
        # A first password would let someone in after the single sign-on provider has shut them out.
        self.users = [user for user in owners if user.is_active and sso.has_password(user)]
        return email


class ReauthenticateForm(Plain, allauth.ReauthenticateForm):
    pass


class AddEmailForm(Plain, allauth.AddEmailForm):
    wording = {"email": ("New address", "")}


class KeepForm(forms.Form):
    SPANS = {1: "One day", 7: "One week", 30: "30 days", 365: "One year"}

    days = forms.TypedChoiceField(
        label="Keep my history for",
        coerce=lambda days: int(days) or None,
        help_text="Older jobs are deleted for good, including those that you have now.",
    )

    def __init__(self, data: Any, *, days_kept: int | None) -> None:
        cap = settings.HISTORY_DAYS
        spans = {days: name for days, name in self.SPANS.items() if cap is None or days < cap}
        longest = f"{cap} day{pluralize(cap)}, the most that this site allows" if cap else "As long as I like"
        super().__init__(data, initial={"days": days_kept if days_kept in spans else 0})
        self.fields["days"].choices = [*spans.items(), (0, longest)]  # type: ignore[attr-defined]


class UserForm(forms.Form):
    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.user = user


class TokenForm(UserForm):
    name = forms.CharField(label="Token name", max_length=60, help_text="What will use it, such as “my laptop”.")

    def clean(self) -> None:
        if self.user.tokens.count() >= tokens.PER_USER:
            raise forms.ValidationError(f"You have {tokens.PER_USER} tokens already. Revoke one first.")


class DeleteForm(Plain, UserForm):
    password = PasswordField(label="Password", autocomplete="current-password")

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(user, data)
        if not sso.has_password(user):
            del self.fields["password"]
        if people.is_last_admin(user):
            self.fields["no_admin"] = forms.BooleanField(
                label="Leave this site without an admin",
                error_messages={"required": "You are the only admin. Tick this, or make someone else an admin first."},
            )

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
