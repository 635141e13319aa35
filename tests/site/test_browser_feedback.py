"""Every press of a button shows that it is under way, and then works or says why it did not."""

import os
import re
from statistics import median

import pytest
from playwright.sync_api import expect

from stego import limits, sealed
from tests.site.browsing import cover, hold_job, press, start_hide

SECRET, PASSPHRASE = "Meet me at the north gate at 9pm on Friday.", "plum river otter"
IN_OTHER_LANGUAGES = [
    "Wir treffen uns am Freitag um neun am Nordtor, und bring bitte die blaue Mappe mit.",
    "Nos vemos el viernes a las nueve en la puerta norte, y trae la carpeta azul contigo.",
    "Встретимся в пятницу в девять у северных ворот, и принеси с собой синюю папку.",
]


def sign_up_in_another_tab(page, url, name):
    tab = page.context.new_page()
    tab.goto(f"{url}/accounts/signup/")
    for field, value in {"username": name, "password1": "correct horse", "password2": "correct horse"}.items():
        tab.locator(f"[name={field}]").fill(value)
    press(tab, "Create account")
    expect(tab.get_by_role("button", name="Sign out")).to_be_visible()
    tab.close()


def test_cancel_says_when_it_failed_and_works_after_a_sign_in_in_another_tab(site, new_page):
    page = new_page()
    hold_job(page)
    start_hide(page, site.url, SECRET, PASSPHRASE)
    press(page, "Hide")
    page.wait_for_url("**/jobs/**")
    page.context.set_offline(True)
    for _ in range(2):
        press(page, "Cancel")
        expect(page.get_by_role("alert")).to_contain_text("not cancelled. The server cannot be reached")
    page.context.set_offline(False)

    sign_up_in_another_tab(page, site.url, "cancelling-tab")
    press(page, "Cancel")
    # The job may have ended by now. Either way, only the answer to Cancel can have told this page.
    expect(page.get_by_text("The job was cancelled").or_(page.get_by_label("Cover text"))).to_be_visible()


def test_the_form_still_sends_after_a_sign_in_in_another_tab(site, new_page):
    page = new_page()
    start_hide(page, site.url, SECRET, PASSPHRASE)
    sign_up_in_another_tab(page, site.url, "hiding-tab")
    press(page, "Hide")
    assert cover(page)


def test_a_form_shows_that_it_is_being_sent_and_is_sent_once(site, new_page):
    page, held = new_page(), []
    start_hide(page, site.url, SECRET, PASSPHRASE)
    page.route("**/calls/write", lambda route: held.append(route))
    with page.expect_request("**/calls/write"):
        press(page, "Hide")
    expect(page.get_by_role("button", name="Sending")).to_be_visible()
    press(page, "Sending")
    (request,) = held
    request.fulfill(status=502, body="<h1>Bad Gateway</h1>")
    expect(page.get_by_role("alert")).to_contain_text("went wrong on the server")
    expect(page.get_by_role("button", name="Hide")).to_be_visible()
    expect(page.get_by_label("Secret message")).to_have_value(SECRET)


def test_a_file_edited_after_it_was_chosen_is_asked_for_again(site, new_page, tmp_path):
    page, file = new_page(), tmp_path / "secret.txt"
    file.write_text("At nine.")
    start_hide(page, site.url, "", PASSPHRASE)
    page.get_by_label("Or a file").set_input_files(file)
    expect(page.get_by_text("A cover of about")).to_be_visible()
    file.write_text("At ten, not at nine.")
    os.utime(file, (0, file.stat().st_mtime + 60))
    press(page, "Hide")
    expect(page.get_by_role("alert")).to_contain_text("Choose it again")
    expect(page.get_by_label("Or a file")).to_be_focused()

    page.get_by_label("Or a file").set_input_files(file)
    press(page, "Hide")
    first = cover(page)
    file.unlink()
    press(page, "Try another")
    expect(page.get_by_label("Cover text")).not_to_have_value(first)


def test_a_refused_passphrase_is_marked_at_its_field_and_generate_mends_it(site, new_page):
    page = new_page()
    start_hide(page, site.url, SECRET, "x" * (limits.PASSPHRASE_CHARACTERS + 1))
    press(page, "Hide")
    field = page.get_by_label("Passphrase")
    expect(field).to_be_focused()
    expect(field).to_have_attribute("aria-invalid", "true")
    expect(field).to_have_accessible_description(page.get_by_role("alert").inner_text())
    expect(page.get_by_label("Secret message")).to_have_value(SECRET)
    assert "/jobs/" not in page.url
    press(page, "Generate")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_form_offers_only_the_coders_of_the_chosen_method(site, new_page):
    page = new_page()
    start_hide(page, site.url, SECRET, PASSPHRASE, method="STBS")
    coder = page.get_by_label("Coder")
    coder.select_option("4")
    expect(coder).to_have_value("4")
    page.get_by_role("radio", name="CLLS").check()
    expect(coder).to_have_value("")
    assert coder.evaluate("list => [...list.options].map(option => option.value)") == ["", "1", "2", "3"]
    coder.select_option("3")
    page.get_by_role("radio", name="STBS").check()
    expect(coder).to_have_value("3")


def test_no_pool_is_chosen_until_the_sender_chooses_one(site, new_page):
    page = new_page()
    start_hide(page, site.url, SECRET, PASSPHRASE, method="CLLS")
    pool = page.get_by_label("Start strings")
    for model in ("everyday", "gutenberg"):
        page.get_by_label("Model").select_option(model)
        expect(pool).to_have_value("")
    pool.select_option("Standard")
    page.get_by_role("radio", name="LLM").check()
    page.get_by_role("radio", name="CLLS").check()
    expect(pool).to_have_value("")


def test_the_estimate_holds_in_other_languages(site, new_page):
    """A single cover can stray further, so the estimate is held to the median of five."""
    page = new_page()
    for method in ("clls", "stbs"):
        for secret in IN_OTHER_LANGUAGES:
            start_hide(page, site.url, secret, PASSPHRASE, method=method.upper())
            note = page.get_by_text("A cover of about").inner_text()
            estimate = int(re.sub(r"\D", "", note))
            size = len(sealed.seal(secret, PASSPHRASE))
            covers = [sealed.write(os.urandom(size), method=method).text for _ in range(5)]
            assert estimate == pytest.approx(median(map(len, covers)), rel=0.2), (method, secret)


def test_a_secret_over_the_limit_gets_no_estimate(site, new_page):
    page = new_page()
    start_hide(page, site.url, "é" * (limits.SECRET_BYTES // 2 + 1), PASSPHRASE, method="CLLS")
    note = page.locator("#box-note")
    expect(note).to_contain_text("Too long: 32,770 bytes")
    page.get_by_label("Secret message").fill("x" * (limits.LLM_SECRET_BYTES + 1))
    expect(note).to_contain_text("A cover of about")
    page.get_by_role("radio", name="LLM").check()
    expect(note).to_contain_text("hides 1,000 at most")
