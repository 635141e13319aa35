from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.providers.openid_connect import views as allauth
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render


def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Leaves for the provider from a page of ours, since the content security policy lets no form lead to another site.

    Naming the provider in the policy would not do: it may pass the browser on to further hosts.
    """
    if request.method != "POST":
        return redirect("account_login")
    response = allauth.login(request, provider_id)
    if "Location" not in response:
        return response
    page = render(request, "socialaccount/leaving.html", {"address": response["Location"]})
    page["Refresh"] = f"0; url={response['Location']}"
    return page


@login_required
def reauthenticate(request: HttpRequest) -> HttpResponse:
    """In the place of the password, for an account that has none."""
    return render(request, "socialaccount/reauthenticate.html", {"next": get_next_redirect_url(request)})
