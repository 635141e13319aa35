"""What a person does on the account pages, through Django's test client."""

import base64
import re
import subprocess
import sys
import time

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from harness.site import environment
from stegoweb.accounts.adapter import SIGNED_IN_AT

PASSWORD = "tall green lantern"


def sign_up(client, name="ada", path="/accounts/signup/", **fields):
    return client.post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD, **fields})


def sign_in(client, name="ada", password=PASSWORD, **fields):
    return client.post("/accounts/login/", {"login": name, "password": password, **fields})


def signed_in(client):
    return client.get("/accounts/").status_code == 200


def as_filled_in(client, path, **fields):
    """The fields that a browser would send from a page that it has just opened."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def app_code(key):
    """What an authenticator app shows now."""
    return TOTP(base64.b32decode(key), 6, SHA1(), 30).generate(time.time()).decode()


def set_up_app(client):
    """Returns the app's key. The client must have signed in or up a moment ago."""
    key = client.get("/accounts/second-factor/app/add/").context["form"].secret
    assert client.post("/accounts/second-factor/app/add/", {"code": app_code(key)}).url.endswith("/codes/")
    return key


def grow_stale(client):
    """As if the sign-in had been an hour ago."""
    session = client.session
    session[SIGNED_IN_AT] -= 3600
    session.save()


def read_settings(folder, code, **variables):
    command = [sys.executable, "-c", f"import stegoweb.settings as s; print({code})"]
    result = subprocess.run(command, env=environment(STEGOWEB_DATA_DIR=folder, **variables), capture_output=True)
    return (result.stdout + result.stderr).decode().splitlines()[-1]
