import pytest

from tests.library.support import seeded_by


@pytest.fixture(autouse=True)
def seeded(request):
    with seeded_by(request.node.name):
        yield
