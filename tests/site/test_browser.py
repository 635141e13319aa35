import re
import textwrap

import pytest
from playwright.sync_api import expect

from tests.site.browsing import PASSPHRASE, clipboard, cover, download, press, reveal, start_hide
from tests.site.faults import LONG_SECRET, MANY_CANDIDATES

SECRET = "Meet me at the north gate at 9pm on Friday."


def test_one_visitor_hides_and_another_reveals_from_a_quoted_reply(site, new_page):
    secret = "\n  </textarea><script>alert(1)</script> {{ 7 }} 👩‍👩‍👧 שלום\nsecond line  "
    sender, receiver = new_page(), new_page()
    requests = []
    sender.on("request", lambda request: requests.append(request.url))
    start_hide(sender, site.url, secret, "")
    expect(sender.get_by_text(re.compile(r"about [\d,]+ characters"))).to_be_visible()
    press(sender, "Generate")
    passphrase = sender.get_by_label("Passphrase").input_value()
    assert re.fullmatch(r"([a-z]{5}-){4}[a-z]{5}", passphrase)
    press(sender, "Hide")
    text = cover(sender)
    press(sender, "Copy text")
    assert clipboard(sender) == text
    expect(sender.get_by_role("img", name="candidates")).to_be_visible()
    press(sender, "Copy passphrase")
    expect(sender.get_by_text("before you leave")).to_be_hidden()
    sender.reload()
    assert cover(sender) == text
    assert all(url.startswith(site.url) for url in requests)

    assert receiver.goto(sender.url).status == 404
    reveal(receiver, site.url, "On Friday, Ann wrote:\n" + textwrap.indent(textwrap.fill(text, 50), "> "), passphrase)
    expect(receiver.get_by_label("Revealed message")).to_have_value(secret)
    press(receiver, "Copy")
    assert clipboard(receiver) == secret
    press(receiver, "Wipe now")
    expect(receiver.get_by_role("heading", name="has been wiped")).to_be_visible()


@pytest.mark.parametrize("optimal", [False, True])
def test_stbs_gives_a_serial_and_the_reveal_form_asks_for_it(site, new_page, optimal):
    sender, receiver = new_page(), new_page()
    start_hide(sender, site.url, SECRET, method="STBS")
    sender.get_by_label("Optimal").set_checked(optimal)
    press(sender, "Hide")
    text = cover(sender)
    expect(sender.get_by_text("Send it separately")).to_be_visible()
    assert sender.get_by_text("carries the message").is_visible() == optimal
    press(sender, "Copy serial")
    serial = clipboard(sender)
    assert serial == sender.get_by_label("Serial number").input_value()

    reveal(receiver, site.url, text)
    expect(receiver.get_by_role("alert")).to_contain_text("serial")
    expect(receiver.get_by_label("Serial number")).to_be_focused()
    receiver.keyboard.type(serial.lower() + "\n")
    expect(receiver.get_by_label("Revealed message")).to_have_value(SECRET)


def test_the_llm_streams_a_text_on_a_topic_that_the_receiver_need_not_know(site, new_page):
    sender, receiver = new_page(), new_page()
    start_hide(sender, site.url, SECRET, method="LLM")
    sender.get_by_label("Topic").fill("A note to a neighbour about the garden")
    sender.evaluate("""() => {
        window.drafts = new Set();
        const note = () => drafts.add(document.querySelector("#drafts li")?.textContent ?? "");
        new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
    }""")
    press(sender, "Hide")
    text = cover(sender)
    assert len(sender.evaluate("[...drafts].filter(Boolean)")) > 1
    expect(sender.get_by_text("The topic that you gave")).to_have_count(0)
    reveal(receiver, site.url, text)
    expect(receiver.get_by_label("Revealed message")).to_have_value(SECRET)


def test_try_another_makes_a_new_cover(site, new_page):
    page = new_page()
    start_hide(page, site.url, SECRET)
    press(page, "Hide")
    first = cover(page)
    press(page, "Try another")
    expect(page.get_by_label("Cover text")).not_to_have_value(first)


def test_a_file_goes_in_and_the_same_bytes_come_out_under_its_name(site, new_page):
    page, data = new_page(), bytes(range(256))
    start_hide(page, site.url, "")
    page.get_by_label("Or a file").set_input_files({"name": "big", "mimeType": "image/png", "buffer": bytes(40_000)})
    expect(page.get_by_role("alert")).to_contain_text("32 KiB")
    page.get_by_label("Or a file").set_input_files({"name": "plan é.png", "mimeType": "image/png", "buffer": data})
    press(page, "Hide")
    note = download(page)
    assert note.suggested_filename == "note.txt"
    page.goto(f"{site.url}/reveal/")
    page.get_by_label("Or a file").set_input_files(note.path())
    page.get_by_label("Passphrase").fill(PASSPHRASE)
    press(page, "Reveal")
    secret = download(page)
    assert (secret.suggested_filename, secret.path().read_bytes()) == ("plan é.png", data)


def test_a_failed_or_cancelled_job_returns_to_the_form_as_it_was(site, new_page):
    page = new_page()
    start_hide(page, site.url, LONG_SECRET, method="CLLS")
    page.get_by_label("Candidates").fill(str(MANY_CANDIDATES))
    page.get_by_label("Split into parts").select_option("160")
    page.get_by_label("Opening words").fill("Wonderful " * 20 + "day.")
    press(page, "Hide")
    expect(page.get_by_label("Opening words")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Opening words").fill("")
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Hide")
    press(page, "Cancel")
    expect(page.get_by_text("The job was cancelled")).to_be_focused()
    expect(page.get_by_label("Secret message")).to_have_value(LONG_SECRET)
    expect(page.get_by_label("Passphrase")).to_have_value(PASSPHRASE)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_without_websockets_the_page_polls_even_after_a_reload(site, new_page):
    page = new_page()
    page.add_init_script("delete window.WebSocket")
    start_hide(page, site.url, LONG_SECRET, method="CLLS")
    page.get_by_label("Candidates").fill(str(MANY_CANDIDATES))
    press(page, "Hide")
    page.wait_for_url("**/jobs/**")
    page.reload()
    expect(page.locator("#drafts li").first).to_be_visible()
    assert len(cover(page)) > len(LONG_SECRET)


def test_the_secret_leaves_an_open_page_when_its_time_is_up(site, new_page):
    page = new_page()
    start_hide(page, site.url, SECRET)
    press(page, "Hide")
    page.clock.install()
    reveal(page, site.url, cover(page))
    expect(page.get_by_label("Revealed message")).to_have_value(SECRET)
    page.context.set_offline(True)
    page.clock.fast_forward("10:00")
    expect(page.get_by_label("Revealed message")).to_have_count(0)


def test_a_small_phone_needs_no_sideways_scrolling_and_every_control_has_a_name(site, new_page):
    page = new_page(viewport={"width": 320, "height": 640}, color_scheme="dark")

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        assert not re.search(
            r"- (textbox|button|combobox|radio|checkbox|link)(:|$)", page.locator("body").aria_snapshot(), re.M
        )

    start_hide(page, site.url, SECRET, method="STBS")
    check()
    page.get_by_label("Passphrase").press("Enter")
    cover(page)
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    check()
    page.locator(".sentence").first.click()
    expect(page.locator(".alternatives button").first).to_be_visible()
    check()
    page.goto(f"{site.url}/reveal/")
    check()
