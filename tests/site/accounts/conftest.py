import pytest
from django.core.cache import cache


@pytest.fixture(autouse=True)
def fresh_rate_limits(transactional_db):
    """The cache's table is not a model's, so nothing else empties it between tests."""
    yield
    cache.clear()
