"""Changing a sentence on the result page, and copying a cover in parts."""

import pytest
from playwright.sync_api import expect

import stego
from tests.site.browsing import PASSPHRASE, clipboard, cover, download, press, start_hide

SECRET = "Meet me at the north gate at nine on Friday, and bring the blue folder with you."
OWN = "Zoë gets in at 9:30 🎉"


@pytest.fixture
def page(site, new_page):
    page = new_page()
    start_hide(page, site.url, SECRET)
    page.get_by_label("Reply to").fill("Free on Saturday? 🙂")
    page.get_by_label("Split into parts").select_option("160")
    press(page, "Hide")
    cover(page)
    return page


def sentences(page):
    return page.locator(".sentence").all_text_contents()


def copied_parts(page):
    parts = []
    for button in page.locator(".part > button").all():
        button.click()
        expect(button).to_have_text("Copied")
        parts.append(clipboard(page))
    return parts


def type_own(page, index, sentence):
    page.locator(".sentence").nth(index).click()
    page.get_by_label("Your own sentence").fill(sentence)
    page.keyboard.press("Enter")


def expect_change(page):
    expect(page.locator("#changed")).to_be_visible()


def assert_all_copies_are_current(page):
    shown = " ".join(sentences(page))
    parts = copied_parts(page)
    assert max(map(len, parts)) <= 160
    assert " ".join(parts) == shown
    press(page, "Copy text")
    assert clipboard(page) == download(page).path().read_text() == shown
    assert stego.reveal("\n".join(parts), PASSPHRASE) == SECRET


def test_the_keyboard_alone_can_choose_another_sentence(page):
    before = sentences(page)
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    offered = page.locator(".alternatives button").first.text_content()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_change(page)
    assert sentences(page)[:2] == [before[0], offered] != before[:2]
    expect(page.locator(".sentence").nth(1)).to_be_focused()
    assert_all_copies_are_current(page)


def test_ones_own_sentence_goes_in_and_the_passphrase_and_try_another_stay(page):
    before = sentences(page)
    type_own(page, 2, OWN)
    expect_change(page)
    assert sentences(page)[:3] == [*before[:2], "Zoë gets in at 9:30. 🎉"]
    assert_all_copies_are_current(page)
    expect(page.get_by_label("Passphrase")).to_have_value(PASSPHRASE)
    expect(page.get_by_role("button", name="Try another")).to_be_visible()

    page.reload()
    page.locator(".sentence").first.click()
    page.locator(".alternatives button").first.click()
    expect_change(page)
    assert sentences(page)[0] != before[0]


def test_nothing_can_be_copied_while_the_rest_is_written_and_a_failure_restores_the_text(page):
    before, held = sentences(page), []
    page.route("**/rewrite", lambda route: held.append(route))
    with page.expect_request("**/rewrite"):
        type_own(page, 1, OWN)
    assert sentences(page)[1] == OWN
    outlets = page.locator("#job :is([data-copy=cover], .part > button, a[download])")
    assert outlets.evaluate_all("all => all.length > 2 && all.every((each) => each.inert)")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_label("Your own sentence")).to_have_value(OWN)
    assert sentences(page) == before
    assert_all_copies_are_current(page)


def test_a_refused_sentence_says_why_and_escape_leaves_the_text_alone(page):
    before = sentences(page)
    type_own(page, 1, "word " * 50)
    expect(page.get_by_role("alert")).to_contain_text("160")
    page.keyboard.press("Escape")
    expect(page.locator(".sentence").nth(1)).to_be_focused()
    assert sentences(page) == before


def test_another_tab_follows_a_change_at_once_and_another_device_when_it_tries_one(page, new_page):
    tab, device = page.context.new_page(), new_page(storage_state=page.context.storage_state())
    for other in (tab, device):
        other.goto(page.url)
    before = cover(device)
    type_own(page, 1, OWN)
    expect_change(page)
    expect(tab.get_by_label("Cover text")).to_have_value(cover(page))

    assert download(device).path().read_text() == before
    device.locator(".sentence").first.click()
    expect(device.get_by_label("Cover text")).to_have_value(cover(page))
