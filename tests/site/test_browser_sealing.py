"""The pages send no secret and no key, unless the person has been told and has chosen to."""

import base64
import json
import textwrap
from pathlib import Path

import pytest
from playwright.sync_api import expect

import stego
from tests.site.browsing import cover, press, record_traffic, reveal, start_hide

SECRET, PASSPHRASE = "Meet-me-at-the-north-gate", "plum-river-otter"
VECTORS = json.loads((Path(__file__).parents[1] / "format_1/vectors.json").read_text())


def leaks(sent):
    return [word for word in (SECRET, PASSPHRASE) for each in sent if word.encode() in each]


def press_enter_and_force_the_form(page):
    page.get_by_label("Passphrase").press("Enter")
    with page.expect_navigation():
        page.evaluate("document.querySelector('#compose form').submit()")


@pytest.mark.parametrize("method", ["CLLS", "STBS"])
def test_neither_page_sends_the_secret_or_the_passphrase(site, new_page, method):
    page = new_page()
    sent = record_traffic(page)
    start_hide(page, site.url, SECRET, PASSPHRASE, method=method)
    press(page, "Hide")
    text = cover(page)
    serial = page.get_by_label("Serial number").input_value() if method == "STBS" else None
    assert stego.reveal(text, PASSPHRASE, serial=serial) == SECRET
    expect(page.locator("#rate dd")).to_have_text(f"{int(100 * len(SECRET) / len(text) + 0.5)}%")
    page.reload()
    assert cover(page) == text
    expect(page.get_by_text("Embedding rate")).to_be_hidden()

    reveal(page, site.url, text, PASSPHRASE, **{"Serial number": serial or ""})
    expect(page.get_by_label("Revealed message")).to_have_value(SECRET)
    assert any(b'"payload"' in each for each in sent)
    assert leaks(sent) == []


def test_a_payload_without_a_cover_is_sealed_again(site, new_page):
    page, payloads = new_page(), []

    def refuse_the_first(route):
        payloads.append(base64.b64decode(route.request.post_data_json["payload"]))
        if len(payloads) > 1:
            return route.continue_()
        return route.fulfill(status=400, json={"code": "no_cover", "error": "No cover.", "field": None})

    page.route("**/calls/write", refuse_the_first)
    start_hide(page, site.url, SECRET, PASSPHRASE)
    press(page, "Hide")
    assert stego.reveal(cover(page), PASSPHRASE) == SECRET
    assert len(set(payloads)) == 2


@pytest.mark.parametrize("script", ["site/hide.js", "sealing/client.js", "sealing/worker.js"])
def test_if_a_script_fails_to_load_nothing_is_sent_in_the_clear(site, new_page, script):
    page = new_page()
    sent = record_traffic(page)
    page.context.route(f"**/{script}", lambda route: route.abort())
    start_hide(page, site.url, SECRET, PASSPHRASE)
    expect(page.get_by_role("link", name="Let the server see it")).to_be_visible()
    expect(page.get_by_role("button", name="Hide")).to_be_disabled()
    press_enter_and_force_the_form(page)
    expect(page.get_by_text("The secret is empty")).to_be_visible()
    assert leaks(sent) == []


def test_without_scripts_the_page_asks_first_and_then_the_forms_work(site, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(site.url)
    expect(page.get_by_text("scripts are switched off")).to_be_visible()
    expect(page.get_by_role("button", name="Hide")).to_be_disabled()
    page.get_by_role("link", name="Let the server see it").click()
    expect(page.get_by_text("the server will see the secret")).to_be_visible()
    page.get_by_label("Secret message").fill(SECRET)
    page.get_by_label("Passphrase").fill(PASSPHRASE)
    press(page, "Hide")
    reveal(page, site.url, cover(page), PASSPHRASE, unsealed=True)
    expect(page.get_by_label("Revealed message")).to_have_value(SECRET)


def test_without_a_secure_context_the_page_asks_first(site, new_page):
    page = new_page()
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.goto(site.url)
    expect(page.get_by_text("not a secure (HTTPS) one")).to_be_visible()
    expect(page.get_by_role("button", name="Hide")).to_be_disabled()
    page.get_by_role("link", name="Let the server see it").click()
    page.get_by_label("Secret message").fill(SECRET)
    page.get_by_label("Passphrase").fill(PASSPHRASE)
    press(page, "Hide")
    assert stego.reveal(cover(page), PASSPHRASE) == SECRET
    expect(page.get_by_label("Passphrase")).to_have_value(PASSPHRASE)


@pytest.mark.parametrize("name", ["clls", "stbs"])
def test_a_cover_in_format_1_goes_to_the_server_only_when_the_person_says_so(site, new_page, name):
    page, vector = new_page(), next(each for each in VECTORS if each["name"] == name)
    sent = record_traffic(page)
    reveal(page, site.url, vector["text"], vector["passphrase"], **{"Serial number": vector.get("serial", "")})
    expect(page.get_by_role("alert")).to_contain_text("would see the passphrase and the secret")
    assert not any(vector["passphrase"].encode() in each for each in sent)
    press(page, "Let the server see it")
    expect(page.get_by_label("Revealed message")).to_have_value(vector["secret"])


def test_a_contact_stands_in_for_the_passphrase(site, new_page):
    page, ana, name = new_page(), stego.Identity.generate(), "<b>Ana</b>"
    page.goto(site.url)
    expect(page.get_by_label("For", exact=True)).to_be_hidden()
    script = """async ([name, card]) => {
        const book = await import("/static/sealing/book.js");
        const me = await book.createIdentity();
        await book.addContact(name, card);
        return me.card;
    }"""
    me = ana.contact(page.evaluate(script, [name, ana.card]))
    sent = record_traffic(page)
    start_hide(page, site.url, SECRET, "")
    page.get_by_label("For", exact=True).select_option(label=name)
    expect(page.get_by_label("Passphrase")).to_be_hidden()
    press(page, "Hide")
    mine = cover(page)
    expect(page.get_by_text("Your card, among their contacts")).to_be_visible()
    assert stego.reveal(mine, me) == SECRET

    page.goto(f"{site.url}/reveal/")
    page.get_by_label("Cover text").fill(f"{mine}\n\n{stego.hide('See you there.', me).text}")
    page.get_by_label("From", exact=True).select_option(label=name)
    press(page, "Reveal")
    expect(page.locator("[data-part=author]")).to_have_text([f"You, to {name}", f"From {name}"])
    assert not any(name.encode() in each for each in sent)


def test_every_secret_of_a_thread_is_shown_in_order_beside_its_cover(site, new_page):
    page = new_page()
    new, old = (stego.hide(secret, PASSPHRASE).text for secret in ("The new plan.", "The old plan."))
    foreign = stego.hide("For someone else, and long enough to be taken for a cover.", "another passphrase").text
    reveal(page, site.url, f"{new}\n\n{foreign}\n\nAnn wrote:\n{textwrap.indent(old, '> ')}", PASSPHRASE)
    expect(page.get_by_role("heading", name="2 secrets")).to_be_visible()
    first, second = page.locator(".secret").all()
    for shown, secret, text in ((first, "The new plan.", new), (second, "The old plan.", old)):
        expect(shown.get_by_label("Revealed message")).to_have_value(secret)
        expect(shown.locator("q")).to_contain_text(text.split()[1], ignore_case=True)
    expect(first.get_by_text("In quoted text")).to_be_hidden()
    expect(second.get_by_text("In quoted text")).to_be_visible()
    expect(page.get_by_text("Something else in this text did not open")).to_be_visible()


def test_the_page_says_what_was_mended(site, new_page):
    page = new_page()
    page.route("**/status", lambda route: route.fulfill(json={}))
    page.goto(f"{site.url}/reveal/")
    found = {"secret": SECRET, "cover": "See you.", "key": {}, "mended": [["yuo", "you"], ["<i>", "I"]]}
    script = "async (found) => (await import('/static/site/opened.js')).showOpened({ secrets: [found] })"
    page.evaluate(script, found)
    expect(page.get_by_text("“yuo” as “you”, “<i>” as “I”")).to_be_visible()


def test_a_wrong_passphrase_returns_to_the_form_as_it_was(site, new_page):
    page = new_page()
    text = stego.hide("Meet me at the north gate at nine on Friday, and bring the blue folder.", PASSPHRASE).text
    reveal(page, site.url, text, "pear river otter")
    expect(page.get_by_label("Passphrase")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Cover text")).to_have_value(text)
    page.get_by_label("Passphrase").fill(PASSPHRASE)
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Reveal")
    expect(page.get_by_label("Revealed message")).to_be_visible()
