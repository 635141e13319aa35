from typing import Any

from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.totp.forms import ActivateTOTPForm
from allauth.mfa.webauthn.forms import AddWebAuthnForm
from django import forms

from stegoweb.accounts.forms import Plain


def _code_field() -> forms.CharField:
    return forms.CharField(widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}))


class CodeForm(Plain, AuthenticateForm):
    wording = {"code": ("Code", "From your authenticator app, or one of your recovery codes.")}
    code = _code_field()


class AddAppForm(Plain, ActivateTOTPForm):
    wording = {"code": ("Code", "The six digits that the app now shows.")}
    code = _code_field()

    def __init__(self, *, data: Any = None, **kwargs: Any) -> None:
        # allauth makes a new secret for each form that has no data. A phone may reload the page while its owner is in
        # the app, and the secret that they have just saved there must still be the one.
        super().__init__(data=data or {}, **kwargs)
        self.is_bound = data is not None


class AddPasskeyForm(Plain, AddWebAuthnForm):
    wording = {"name": ("Name", "Where it is kept, such as “work laptop”.")}
    name = forms.CharField(max_length=60, required=False)
