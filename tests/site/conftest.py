import pytest
from django.test import Client

from stegoweb.jobs.models import Job


class Person(Client):
    """A test client that submits the forms as the pages' script does."""

    def send(self, path, **fields):
        return self.post(path, {"passphrase": "plum river", **fields}, headers={"Accept": "application/json"})

    def submit(self, path, **fields):
        response = self.send(path, **fields)
        assert response.status_code == 201, response.content
        return Job.objects.get(pk=response.json()["url"].split("/")[2])

    def hide(self, secret="Meet at nine.", **fields):
        return self.submit("/", secret=secret, candidates=fields.pop("candidates", 4), **fields)

    def reveal(self, text, **fields):
        return self.submit("/reveal/", text=text, **fields)

    def call(self, path, **fields):
        """As static/site/calls.js does."""
        return self.post(path, fields, content_type="application/json")

    def start(self, path, **fields):
        response = self.call(path, **fields)
        assert response.status_code == 200, response.content
        return Job.objects.get(pk=response.json()["id"])

    def status(self, job):
        return self.get(f"/jobs/{job.id}/status").json()


@pytest.fixture
def person(transactional_db, django_user_model):
    """Call it for a guest, or with a name for a user who is signed in."""

    def make(name=None, **fields):
        client = Person()
        if name:
            client.user = django_user_model.objects.create_user(name, password="correct horse", **fields)
            client.force_login(client.user)
        return client

    return make


@pytest.fixture
def guest(person):
    return person()


@pytest.fixture
def finish(run_jobs):
    """Runs the queue, and returns the job as it then is."""

    def run(job):
        run_jobs()
        job.refresh_from_db()
        return job

    return run


@pytest.fixture
def revealed(guest, finish):
    return finish(guest.reveal(finish(guest.hide("Under the third step.")).cover))
