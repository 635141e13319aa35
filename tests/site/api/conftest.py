import pytest
from django.test import Client

from stegoweb.accounts import tokens


class Caller(Client):
    def send(self, path, body):
        return self.post(f"/api/{path}", body, content_type="application/json")

    def start(self, path, **fields):
        response = self.send(path, {"passphrase": "plum river stone", **fields})
        assert response.status_code == 202, response.json()
        return f"/api/jobs/{response.json()['id']}"


@pytest.fixture
def caller(person):
    def make(name, **fields):
        user = person(name, **fields).user
        client = Caller(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {tokens.create(user=user, name='t')}"}
        )
        client.user = user
        return client

    return make


@pytest.fixture
def ada(caller):
    return caller("ada")


@pytest.fixture
def result(ada, run_jobs):
    def run(path, **fields):
        job = ada.start(path, **fields)
        run_jobs()
        return ada.get(job).json()

    return run
