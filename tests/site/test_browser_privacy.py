"""What stays on the screen: the passphrase until it is safe, and a secret no longer than it must."""

import pytest
from playwright.sync_api import expect

import stego
from tests.site.browsing import clipboard, cover, hold_job, press, reveal, start_hide

SECRET, PASSPHRASE = "Meet me at the north gate at 9pm on Friday.", "plum river otter"


def hide_with_a_generated_passphrase(page, url):
    start_hide(page, url, SECRET, "")
    press(page, "Generate")
    passphrase = page.get_by_label("Passphrase").input_value()
    press(page, "Hide")
    cover(page)
    return passphrase


def shows(page, text):
    script = "[document.body.innerText, ...[...document.querySelectorAll('input, textarea')].map(each => each.value)]"
    return any(text in part for part in page.evaluate(script))


@pytest.fixture(scope="module")
def text():
    return stego.hide(SECRET, PASSPHRASE).text


def revealed(page, url, text, **options):
    reveal(page, url, text, PASSPHRASE, **options)
    expect(page.get_by_label("Revealed message")).to_have_value(SECRET)
    return page


@pytest.fixture
def revealing(site, new_page, text):
    """A page that shows a secret which it opened itself."""
    return revealed(new_page(), site.url, text)


@pytest.fixture
def unsealed(site, new_page, text):
    """A page that shows a secret which the server holds."""
    return revealed(new_page(), site.url, text, unsealed=True)


def test_a_generated_passphrase_is_shown_and_guarded_until_it_is_copied(site, new_page):
    page, questions = new_page(), []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.dismiss()))
    passphrase = hide_with_a_generated_passphrase(page, site.url)
    field, address = page.get_by_label("Passphrase"), page.url
    expect(field).to_have_attribute("type", "text")
    expect(page.get_by_text("before you leave")).to_be_visible()
    with page.expect_download():
        page.get_by_role("link", name="Download").click()
    assert questions == []

    for leave in ("location.reload()", "history.back()"):
        with page.expect_event("dialog"):
            page.evaluate(f"setTimeout(() => {leave})")
        expect(page).to_have_url(address)
        expect(field).to_have_value(passphrase)
    assert questions == ["beforeunload", "confirm"]

    press(page, "Copy passphrase")
    expect(page.get_by_text("before you leave")).to_be_hidden()
    assert clipboard(page) == passphrase
    page.reload()
    expect(page.get_by_text("does not keep the passphrase")).to_be_visible()
    assert len(questions) == 2
    assert not shows(page, passphrase)


def test_the_passphrase_can_be_copied_while_the_job_still_runs(site, new_page):
    page = new_page()
    hold_job(page)
    start_hide(page, site.url, SECRET, PASSPHRASE)
    press(page, "Hide")
    press(page, "Copy passphrase")
    assert clipboard(page) == PASSPHRASE
    expect(page.get_by_label("Passphrase")).to_have_attribute("type", "password")
    expect(page.get_by_text("before you leave")).to_be_hidden()


def test_back_after_a_hide_shows_an_empty_form(site, new_page):
    page = new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    passphrase = hide_with_a_generated_passphrase(page, site.url)
    text = cover(page)
    page.go_back()
    page.get_by_label("Secret message").press("Control+z")
    assert not shows(page, SECRET)
    assert not shows(page, passphrase)
    expect(page.get_by_label("Passphrase")).to_have_attribute("type", "password")
    page.go_forward()
    assert cover(page) == text


def test_back_after_a_reveal_shows_an_empty_form(revealing):
    revealing.go_back()
    expect(revealing.get_by_label("Cover text")).to_have_value("")
    expect(revealing.get_by_label("Passphrase")).to_have_value("")
    assert not shows(revealing, SECRET)


def test_try_another_that_fails_keeps_the_result_and_never_shows_the_secret(site, new_page):
    page = new_page()
    passphrase = hide_with_a_generated_passphrase(page, site.url)
    text, address = cover(page), page.url
    page.context.set_offline(True)
    press(page, "Try another")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)

    hold_job(page)
    page.route("**/cancel/", lambda route: route.fulfill(json={"state": "cancelled", "html": "<h1>Cancelled</h1>"}))
    press(page, "Try another")
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("the text from before")
    expect(page.get_by_label("Cover text")).to_have_value(text)
    expect(page.get_by_label("Passphrase")).to_have_value(passphrase)
    assert page.url == address
    assert not shows(page, SECRET)


def test_wipe_now_clears_every_tab_of_what_it_opened_even_offline(site, revealing, text):
    second = revealed(revealing.context.new_page(), site.url, text)
    revealing.context.set_offline(True)
    press(revealing, "Wipe now")
    for page in (revealing, second):
        expect(page.get_by_role("heading", name="has been wiped")).to_be_visible()
        assert SECRET not in page.content()


def test_a_sealed_reveals_address_shows_no_secret_and_can_wipe_the_tab_that_does(revealing):
    second = revealing.context.new_page()
    second.goto(revealing.url)
    expect(second.get_by_role("heading", name="not kept")).to_be_visible()
    press(second, "Wipe now")
    expect(revealing.get_by_role("heading", name="has been wiped")).to_be_visible()
    revealing.reload()
    expect(revealing.get_by_role("link", name="Paste a text")).to_be_visible()


def test_clearing_the_browser_takes_the_secret_off_its_open_pages(site, revealing):
    second = revealing.context.new_page()
    second.goto(site.url)
    second.evaluate("import('/static/sealing/book.js').then((book) => book.clearEverything())")
    expect(revealing.get_by_role("heading", name="has been wiped")).to_be_visible()


def test_wipe_now_clears_every_tab_even_offline_and_says_what_the_server_still_has(unsealed):
    second = unsealed.context.new_page()
    second.goto(unsealed.url)
    expect(second.get_by_label("Revealed message")).to_have_value(SECRET)
    unsealed.context.set_offline(True)
    press(unsealed, "Wipe now")
    expect(unsealed.get_by_role("alert")).to_contain_text("has not wiped its copy")
    expect(second.get_by_label("Revealed message")).to_have_count(0)
    assert SECRET not in unsealed.content() + second.content()

    unsealed.context.set_offline(False)
    press(unsealed, "Wipe now")
    for page in (unsealed, second):
        expect(page.get_by_role("heading", name="has been wiped")).to_be_visible()


def test_a_wipe_on_another_device_clears_this_one(unsealed, new_page):
    other = new_page(storage_state=unsealed.context.storage_state())
    other.goto(unsealed.url)
    press(other, "Wipe now")
    expect(unsealed.get_by_role("heading", name="has been wiped")).to_be_visible()
