"""What a person does on the account pages, through Django's test client."""

import re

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
