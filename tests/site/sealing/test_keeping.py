"""Backups, clearing, and storage that fails, on the contacts page."""

import json
import os

import pytest
from playwright.sync_api import expect

import stego
from harness.processes import find
from stego.keys.book import Book
from tests.site.sealing.steps import (
    PASSPHRASE,
    add,
    ask_for_backup,
    expect_alert,
    make_identity,
    names,
    offer,
    own_card,
    press,
    restore,
    second_tab,
)

ANA, BEN = stego.Identity.generate(), stego.Identity.generate()
STORED = """async () => [
  localStorage.length, sessionStorage.length, (await caches.keys()).length,
  (await indexedDB.databases()).filter(({name}) => name === "other").length,
]"""
FILL = """async () => {
  const opening = indexedDB.open("other");
  opening.onupgradeneeded = () => opening.result.createObjectStore("filler", {autoIncrement: true});
  await new Promise((done) => (opening.onsuccess = done));
  const fits = (size) => new Promise((done) => {
    const transaction = opening.result.transaction("filler", "readwrite");
    transaction.objectStore("filler").add(crypto.getRandomValues(new Uint8Array(size)));
    transaction.oncomplete = transaction.onabort = ({type}) => done(type === "complete");
  });
  for (let size = 1 << 15, writes = 0; size >= 1 && writes < 500; writes++) if (!(await fits(size))) size >>= 1;
}"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The card and the backup of a book that the command keeps, with Ana in it."""
    book = Book(tmp_path_factory.mktemp("book"))
    book.add("Ana", ANA.card)
    return book.identity().card, book.backup(PASSPHRASE)


def test_a_saved_backup_restores_in_another_browser_and_in_the_library(phone, new_phone, tmp_path):
    add(phone, "Ana", ANA.card)
    ask_for_backup(phone, repeated="plum rivet")
    expect_alert(phone, "passphrases differ")
    ask_for_backup(phone, "password")
    expect_alert(phone, "commonest passwords")
    ask_for_backup(phone)
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Save as a file").click()
    file = download.value.path()
    assert Book(tmp_path).restore(file.read_text(), PASSPHRASE).card == own_card(phone)

    other = new_phone()
    other.get_by_text("Restore a backup").click()
    other.get_by_label("Or its file").set_input_files(file)
    other.get_by_label("Its passphrase").fill(PASSPHRASE)
    press(other, "Restore")
    assert own_card(other) == own_card(phone)
    expect(names(other)).to_have_text(["Ana"])

    add(phone, "Ben", BEN.card)
    expect(phone.get_by_label("Your backup")).to_be_hidden()  # it lacks Ben


def test_a_refused_backup_says_why_and_loses_nothing(phone, saved):
    card, text = saved
    add(phone, "Ben", BEN.card)
    mine = own_card(phone)
    for typed, passphrase, words in [
        (card, PASSPHRASE, "not a backup"),
        (text[:-5], PASSPHRASE, "damaged or cut short"),
        (text, "plum rivet", "does not open the backup"),
    ]:
        restore(phone, typed, passphrase)
        expect_alert(phone, words)
        expect(phone.get_by_label("Backup text")).to_have_value(typed)
    restore(phone, text)
    expect(phone.get_by_role("dialog")).to_contain_text("another identity")
    press(phone, "Cancel")
    phone.reload()
    assert own_card(phone) == mine
    expect(names(phone)).to_have_text(["Ben"])


def test_a_backup_replaces_another_identity_if_asked_and_adds_to_its_own(phone, saved):
    card, text = saved
    make_identity(phone)
    restore(phone, text)
    press(phone, "Replace my identity")
    expect(names(phone)).to_have_text(["Ana"])
    assert own_card(phone) == card

    add(phone, "Ben", BEN.card)
    offer(phone, "Ana", stego.Identity.generate().card)
    press(phone, "Replace the card")
    restore(phone, text)
    press(phone, "Use the backup's cards")
    expect(phone.get_by_text(ANA.contact(card).check_words)).to_be_visible()
    expect(names(phone)).to_have_text(["Ana", "Ben"])


def test_clearing_says_what_is_lost_and_then_leaves_nothing(phone):
    add(phone, "Ana", ANA.card)
    tab = second_tab(phone)
    tab.get_by_label("Name").fill("Ben")
    phone.evaluate(
        """async () => {
          localStorage.kept = sessionStorage.kept = "a secret";
          await caches.open("other");
          await new Promise((done) => indexedDB.open("other").onsuccess = ({target}) => done(target.result.close()));
        }"""
    )
    press(phone, "Clear this browser")
    expect(phone.get_by_role("dialog")).to_contain_text("nothing can ever open the messages")
    press(phone, "Cancel")
    assert phone.evaluate(STORED) == [1, 1, 1, 1]

    press(phone, "Clear this browser")
    press(phone, "Clear everything")
    expect(phone.get_by_text("This browser is cleared")).to_be_visible()
    assert phone.evaluate(STORED) == [0, 0, 0, 0]
    for page in (phone, tab):
        expect(page.get_by_role("button", name="Make my identity")).to_be_visible()
        assert "Ana" not in page.locator("main").text_content()
    expect(tab.get_by_label("Name")).to_be_empty()


def test_clearing_offline_deletes_the_key_and_says_what_is_left(phone):
    add(phone, "Ana", ANA.card)
    phone.context.route("**/*", lambda route: route.abort())  # which also turns the cache off
    press(phone, "Clear this browser")
    press(phone, "Clear everything")
    expect(phone.get_by_text("could not be reached to sign you out")).to_be_visible()
    expect(names(phone)).to_have_count(0)
    phone.context.unroute("**/*")
    phone.reload()
    expect(phone.get_by_role("button", name="Make my identity")).to_be_visible()


def test_full_storage_says_so_and_loses_nothing(site, new_phone):
    phone = new_phone(f"{site.url}/healthz")  # Chromium remembers a site's room, so the quota comes first
    tools = phone.context.new_cdp_session(phone)
    tools.send("Storage.overrideQuotaForOrigin", {"origin": site.url, "quotaSize": 300_000})
    phone.goto(f"{site.url}/contacts/")
    add(phone, "Ana", ANA.card)
    phone.evaluate(FILL)
    offer(phone, "Ben", BEN.card)
    expect_alert(phone, "storage is full")
    expect(names(phone)).to_have_text(["Ana"])
    tools.send("Storage.overrideQuotaForOrigin", {"origin": site.url})
    press(phone, "Add contact")
    expect(names(phone)).to_have_text(["Ana", "Ben"])


def test_barred_storage_says_what_to_allow(site, browser, tmp_path):
    blocking = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(blocking))
    program = find(os.environ.get("CHROMIUM", "chromium"))
    with browser.browser_type.launch_persistent_context(tmp_path, executable_path=program) as context:
        page = context.new_page()
        page.goto(f"{site.url}/contacts/#{ANA.card}")
        expect(page.get_by_role("alert")).to_contain_text("Allow cookies and site data", timeout=60_000)
        assert page.url.endswith(ANA.card)  # for when it is allowed
