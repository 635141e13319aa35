from tests.library.conftest import seeded  # noqa: F401 (a fixture)
