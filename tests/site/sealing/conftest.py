import pytest

from tests.site.sealing.steps import PHONE


@pytest.fixture
def new_phone(site, new_page):
    """Call it for a new visitor on the contacts page, or on a card's link."""

    def open_page(url=f"{site.url}/contacts/", **options):
        page = new_page(viewport=PHONE, **options)
        page.goto(url)
        return page

    return open_page


@pytest.fixture
def phone(new_phone):
    return new_phone()
