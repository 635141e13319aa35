import pytest
from django.core.cache import cache

import harness
from harness.processes import free_port


@pytest.fixture(autouse=True)
def fresh_rate_limits(transactional_db):
    """The cache's table is not a model's, so nothing else empties it between tests."""
    yield
    cache.clear()


PEOPLE = {
    "ada": {"preferred_username": "ada", "email": "Ada@example.org", "email_verified": True},
    "ada-the-second": {"preferred_username": "ada", "email": "ada@example.org", "email_verified": True},
    "claimant": {"email": "ada@example.org", "email_verified": False},
    "outsider": {"email": "olga@elsewhere.example", "email_verified": True},
    "nameless": {},
}


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    """It knows Django's test client, and a real site on its `site_port`."""
    site_port = free_port()
    callbacks = [f"http://{host}/accounts/sso/callback/" for host in ("testserver", f"localhost:{site_port}")]
    with harness.Provider(tmp_path_factory.mktemp("provider"), callbacks=callbacks, people=PEOPLE) as running:
        running.site_port = site_port
        yield running
