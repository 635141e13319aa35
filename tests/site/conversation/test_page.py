"""The conversation page in Chromium. The library plays the other people."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import stego
from tests.site.conversation.phones import (
    PHONE,
    SHARE_SHEET,
    copy_parts,
    hide,
    in_book,
    messages,
    open_conversation,
    paste,
    press,
    submit,
    thread,
)

FILL_STORAGE = """() => {
  for (let size = 2 ** 22, count = 0; size >= 1; ) {
    try { localStorage.setItem(count++, "x".repeat(size)) } catch { size /= 2 }
  }
}"""
BAR_STORAGE = """for (const name of ["localStorage", "indexedDB"]) {
  Object.defineProperty(globalThis, name, { get() { throw new DOMException("Denied", "SecurityError") } });
}"""
# A phone shares a text by the request that this form makes.
SHARE = """([target, text]) => {
  const form = Object.assign(document.createElement("form"), target);
  form.append(Object.assign(document.createElement("textarea"), { name: target.params.text, value: text }));
  document.body.appendChild(form).submit();
}"""


@pytest.fixture
def page(new_page, site):
    page = new_page(**PHONE)
    page.add_init_script(SHARE_SHEET)
    open_conversation(page, site)
    return page


@pytest.fixture
def befriend(page):
    """Call it with a name, for that person's key for writing to the page."""

    def add(name):
        identity = stego.Identity.generate()
        card = in_book(page, "(await book.identity() ?? await book.createIdentity()).card")
        in_book(page, "book.addContact(...given)", [name, identity.card])
        page.reload()
        expect(page.get_by_label("Contact", exact=True)).to_contain_text(name)
        return identity.contact(card)

    return add


def cover(secret, key, **options):
    return stego.hide(secret, key, candidates=2, **options).text


def stored(page):
    return page.evaluate("[localStorage, sessionStorage].flatMap(Object.entries).join()").replace("\\", "")


def share(page, site, text):
    target = page.request.get(f"{site.url}/conversation/manifest.json").json()["share_target"]
    with page.expect_navigation():
        page.evaluate(SHARE, [target, text])


def test_a_paste_is_sorted_among_contacts_and_drafts_stay_apart(page, befriend):
    ana, ben = befriend("Ana"), befriend("<b>Ben</b>")
    contact = page.get_by_label("Contact", exact=True)
    contact.select_option(label="Ana")
    page.get_by_label("Secret message").fill("Only for Ana")
    first, hers, second = cover("<i>one</i>", ben), cover("From Ana", ana), cover("two", ben)

    assert paste(page, second) == ""
    assert thread(page) == [("<b>Ben</b>", "two")]
    expect(page.get_by_label("Secret message")).to_have_value("")
    assert paste(page, f"{first}\n\n{hers}\n\n{second}") == ""
    assert thread(page) == [("<b>Ben</b>", "<i>one</i>"), ("<b>Ben</b>", "two")]
    expect(messages(page).first).to_contain_text(first)
    expect(page.get_by_text("also has messages with Ana")).to_be_visible()

    contact.select_option(label="Ana")
    assert thread(page) == [("Ana", "From Ana")]
    expect(page.get_by_label("Secret message")).to_have_value("Only for Ana")


def test_the_contacts_page_links_to_a_contact_who_is_then_remembered(page, site, befriend):
    befriend("Ana")
    zoe = befriend("Zoë O'Neil #2")
    page.get_by_role("link", name="Contacts").click()
    page.get_by_role("link", name="Conversation with Zoë").click()
    expect(page).to_have_url(f"{site.url}/conversation/")
    page.reload()
    expect(page.get_by_label("Contact", exact=True)).to_have_value(in_book(page, "(await book.contacts())[1].card"))
    assert stego.reveal("\n".join(hide(page, "For Zoë")), zoe) == "For Zoë"


def test_a_reply_answers_their_cover_keeps_its_method_and_carries_its_serial(page, befriend):
    ana = befriend("Ana")
    hers = stego.hide("Saturday?", ana, method="stbs")
    assert paste(page, hers.text) != ""
    page.get_by_label("Serial number").fill(hers.serial)
    assert submit(page, "Reveal") == ""

    page.get_by_text("Options").click()
    page.get_by_label("Kind of text").select_option("stbs")
    with page.expect_request("**/calls/write") as request:
        *parts, serial = hide(page, "Saturday suits me.")
    assert request.value.post_data_json["reply_to"] == hers.text
    assert stego.reveal("\n".join(parts), ana, serial=serial) == "Saturday suits me."

    page.reload()
    assert paste(page, "\n\n".join([hers.text, hers.serial, *parts, serial])) == ""
    assert thread(page) == [("Ana", "Saturday?"), ("You", "Saturday suits me.")]
    expect(page.get_by_label("Kind of text")).to_have_value("stbs")


def test_a_cover_is_rewritten_and_shared_part_by_part(page, befriend):
    ana, secret = befriend("Ana"), "Leave the van behind the library at nine, and do not use your own phone for this."
    page.get_by_text("Options").click()
    page.get_by_label("Parts").select_option("160")
    before = hide(page, secret)

    page.get_by_text("Change a sentence").click()
    page.get_by_role("group", name="Sentences", exact=True).get_by_role("button").nth(1).click()
    offer = page.get_by_role("group", name="Other sentences").get_by_role("button").first
    offered = offer.inner_text()
    offer.click()
    expect(page.locator(".parts")).to_contain_text(offered)
    page.get_by_text("Change a sentence").click()
    page.get_by_role("group", name="Sentences", exact=True).get_by_role("button").first.click()
    page.get_by_label("Your own sentence").fill("Bus 42 was late again.")
    press(page, "Use it")
    expect(page.locator(".parts")).to_contain_text("Bus 42 was late again.")

    parts = copy_parts(page)
    for button in page.get_by_role("button", name="Send").all():
        button.click()
    assert page.evaluate("shared") == [{"text": part} for part in parts]
    assert parts != before and len(parts) > 1 and max(map(len, parts)) <= 160
    assert stego.reveal("\n".join(parts), ana) == secret


def test_files_go_both_ways_with_their_names(page, befriend):
    ana = befriend("Ana")
    assert paste(page, cover(stego.NamedFile(b"\0<html>", "plan.html"), ana)) == ""
    with page.expect_download() as download:
        press(page, "Save")
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == ("plan.html", b"\0<html>")

    page.get_by_label("Or a file").set_input_files({"name": "map.bin", "mimeType": "", "buffer": b"\xff\0"})
    revealed = stego.reveal("\n".join(hide(page, "")), ana)
    assert (revealed, revealed.name) == (b"\xff\0", "map.bin")


def test_refusals_and_a_lost_connection_keep_what_was_typed(page, befriend):
    befriend("Ana")
    strangers = cover("This is not for you. " * 3 + "It is long enough to look like a cover.", "some passphrase")
    assert "None of your contacts" in paste(page, strangers)
    expect(page.get_by_label("Cover text")).to_have_value(strangers)
    assert "empty" in submit(page, "Hide")

    page.context.set_offline(True)
    expect(page.get_by_text("You are offline")).to_be_visible()
    page.get_by_label("Secret message").fill("Still here")
    assert re.search("cannot be reached|Check your connection", submit(page, "Hide"))
    page.context.set_offline(False)
    submit(page, "Hide")
    assert thread(page) == [("You", "Still here")]


def test_secrets_are_kept_only_when_asked_and_then_sealed(page, site, befriend):
    ana, keep = befriend("Ana"), page.get_by_label("Keep this conversation")
    hers = cover("Under the third step", ana)
    paste(page, hers)
    assert hers[:30] not in stored(page)
    page.get_by_role("link", name="Contacts").click()
    page.go_back()
    expect(page.get_by_label("Secret message")).to_be_visible()
    assert thread(page) == []

    paste(page, hers)
    keep.check()
    other_tab = page.context.new_page()
    open_conversation(other_tab, site)
    hide(other_tab, "Found it")
    expect(messages(page)).to_have_count(2)
    page.reload()
    expect(messages(page)).to_have_count(2)
    assert thread(page) == [("Ana", "Under the third step"), ("You", "Found it")]
    assert hers[:30] in stored(page) and "third step" not in stored(page)

    keep.uncheck()
    assert "kept" not in stored(page)


def test_one_button_clears_the_browser_and_its_other_tabs(page, site, befriend):
    hers = cover("Under the third step", befriend("Ana"))
    other_tab = page.context.new_page()
    open_conversation(other_tab, site)
    paste(page, hers)
    page.get_by_label("Keep this conversation").check()
    expect(messages(other_tab)).to_have_count(1)

    press(page, "Clear this browser")  # A question that is not answered is declined.
    assert len(thread(page)) == 1
    page.once("dialog", lambda question: question.accept() if "backup" in question.message else question.dismiss())
    press(page, "Clear this browser")
    expect(page.get_by_text("This browser is cleared")).to_be_visible()
    for tab in (page, other_tab):
        expect(tab.get_by_text("Swap cards first")).to_be_visible()
        assert "third step" not in tab.content()
    assert (stored(page), in_book(page, "book.identity()")) == ("", None)
    assert "stegoweb_session" not in [cookie["name"] for cookie in page.context.cookies()]


def test_a_card_that_changed_in_another_tab_is_not_written_to(page, befriend):
    befriend("Ana")
    page.get_by_label("Secret message").fill("For the Ana whom I checked")
    in_book(page, "book.addContact('Ana', given, { replace: true })", stego.Identity.generate().card)
    assert "card has changed" in submit(page, "Hide")


def test_full_storage_is_said_and_loses_nothing(page, befriend):
    paste(page, cover("Under the third step", befriend("Ana")))
    page.evaluate(FILL_STORAGE)
    page.get_by_label("Keep this conversation").click()
    expect(page.get_by_text("storage is full")).to_be_visible()
    expect(page.get_by_label("Keep this conversation")).not_to_be_checked()
    assert thread(page) == [("Ana", "Under the third step")]


def test_barred_storage_is_said(new_page, site):
    def bar_in_worker(route):
        response = route.fetch()
        route.fulfill(response=response, body=f"{BAR_STORAGE}\n{response.text()}")

    page = new_page()
    page.add_init_script(BAR_STORAGE)
    page.route("**/sealing/worker.js", bar_in_worker)
    open_conversation(page, site)
    expect(page.locator("#status.error")).to_contain_text("storage")
    expect(page.get_by_label("Secret message")).to_be_hidden()


def test_without_scripts_or_https_there_is_nothing_to_type_into(new_page, site):
    page = new_page()
    page.route("**/sealing/client.js", lambda route: route.abort())
    page.goto(f"{site.url}/conversation/")
    expect(page.get_by_text("scripts have not loaded")).to_be_visible()
    expect(page.get_by_label("Secret message")).to_be_hidden()

    page = new_page()
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.goto(f"{site.url}/conversation/")
    expect(page.get_by_text("It needs HTTPS")).to_be_visible()
    expect(page.get_by_label("Secret message")).to_be_hidden()


def test_the_page_can_be_installed_under_a_name_that_tells_nothing(page, site):
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    values = json.loads(manifest["data"])
    assert manifest["errors"] == [] and page.title() == values["name"] == "Notes"
    assert "stego" not in manifest["data"]
    for icon in values["icons"]:
        size = page.evaluate(
            "async (src) => (await createImageBitmap(await (await fetch(src)).blob())).width", icon["src"]
        )
        assert icon["sizes"] == f"{size}x{size}"


def test_a_shared_text_stays_in_the_browser_until_it_is_revealed(page, site, befriend):
    hers = cover("Under the third step", befriend("Ana"))
    page.evaluate("navigator.serviceWorker.ready")
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    share(page, site, hers)
    expect(page.get_by_label("Cover text")).to_have_value(hers)
    assert page.url == f"{site.url}/conversation/"
    assert [request.response().from_service_worker for request in requests if request.method == "POST"] == [True]
    assert not any(quote(hers[:20]) in request.url for request in requests)

    assert submit(page, "Reveal") == "" and thread(page) == [("Ana", "Under the third step")]
    assert page.evaluate("caches.keys()") == []
    page.context.route("**/conversation/", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("heading", name="No connection")).to_be_visible()
    assert page.title() == "Notes"


def test_a_share_that_misses_the_service_worker_is_dropped_and_said(new_page, site):
    page = new_page(service_workers="block")
    open_conversation(page, site)
    share(page, site, "MARKEDSHAREDTEXT")
    expect(page.get_by_text("The shared text did not arrive")).to_be_visible()
    assert "MARKEDSHAREDTEXT" not in page.content() + page.url + site.log()
