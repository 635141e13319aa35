"""Making an identity and swapping cards, on the contacts page."""

import subprocess

from playwright.sync_api import expect

import stego
from harness.processes import find
from stego.formats.v2 import cards
from tests.site.sealing.steps import (
    add,
    check_words,
    expect_alert,
    make_identity,
    names,
    offer,
    own_card,
    press,
    second_tab,
)

ANA, BEN = stego.Identity.generate(), stego.Identity.generate()


def test_two_people_swap_cards_and_see_the_same_check_words(site, new_phone, tmp_path):
    ana = new_phone()
    anas_card = make_identity(ana)
    ana.get_by_role("img", name="QR code").screenshot(path=tmp_path / "code.png")
    scan = [find("zbarimg"), "--quiet", "--raw", "--nodbus", tmp_path / "code.png"]
    link = subprocess.run(scan, capture_output=True, text=True, check=True).stdout.strip()
    assert link == f"{site.url}/contacts/#{anas_card}"

    ben, sent = new_phone(link), []
    expect(ben.get_by_label("Name")).to_be_focused()
    expect(names(ben)).to_have_count(0)  # a link alone adds nobody
    for page in (ana, ben):
        page.context.on("request", lambda request: sent.append(request))
    ben.get_by_label("Name").fill("Ana")
    press(ben, "Add contact")
    bens_card = own_card(ben)
    assert ben.url == f"{site.url}/contacts/"
    press(ben, "Copy link")
    add(ana, "Ben", ben.evaluate("navigator.clipboard.readText()"))

    ana.reload()
    assert own_card(ana) == anas_card
    expect(check_words(ana)).to_have_text(check_words(ben).inner_text())
    assert {request.method for request in sent} == {"GET"}
    assert not [card for card in (anas_card, bens_card) if card in site.log()]


def test_a_name_stays_text_and_leads_to_its_conversation(phone):
    name = "<b>A&B</b> #1 100% " + "w" * 40
    add(phone, name, ANA.card)
    expect(names(phone)).to_have_text([name])
    expect(check_words(phone)).to_have_text(ANA.contact(own_card(phone)).check_words)
    link = phone.get_by_role("link", name="Conversation with")
    assert link.evaluate("link => link.pathname + decodeURIComponent(link.hash)") == f"/conversation/#{name}"
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_refused_card_says_why_and_loses_nothing(phone):
    add(phone, "Ana", ANA.card)
    refusals = [
        ("Ben", BEN.card[:-1], "56 letters and digits"),
        ("Ben", BEN.card[:-1] + ("a" if BEN.card[-1] != "a" else "b"), "a wrong character"),
        ("Ben", cards.spell(bytes(32)), "no safe key"),
        ("Ben", own_card(phone), "your own card"),
        ("Ben", ANA.card, "already have this card, as 'Ana'"),
        (" ", BEN.card, "1 to 60 characters"),
    ]
    for name, card, words in refusals:
        offer(phone, name, card)
        expect_alert(phone, words)
        expect(phone.get_by_label("Name")).to_have_value(name)
        expect(phone.get_by_label("Their card or its link")).to_have_value(card)
    phone.reload()
    expect(names(phone)).to_have_text(["Ana"])


def test_a_changed_card_is_taken_only_after_a_warning(phone):
    add(phone, "Ana", ANA.card)
    add(phone, "Ana", ANA.card.upper())  # the same card again is no change
    mine = own_card(phone)

    offer(phone, " ANA ", BEN.card)
    expect(phone.get_by_role("dialog")).to_contain_text("someone may be posing as them")
    phone.keyboard.press("Enter")  # the safe answer has the focus
    phone.reload()
    expect(check_words(phone)).to_have_text([ANA.contact(mine).check_words])

    offer(phone, "ana", BEN.card)
    press(phone, "Replace the card")
    expect(check_words(phone)).to_have_text([BEN.contact(mine).check_words])
    expect(names(phone)).to_have_text(["Ana"])


def test_removing_asks_first_and_every_tab_follows(phone):
    tab = second_tab(phone)
    add(phone, "Ben", BEN.card)
    add(tab, "Ana", ANA.card)
    expect(names(phone)).to_have_text(["Ana", "Ben"])
    press(phone, "Remove Ben")
    press(phone, "Remove the contact")
    expect(names(tab)).to_have_text(["Ana"])
    press(phone, "Remove Ana")
    phone.keyboard.press("Escape")
    phone.reload()
    expect(names(phone)).to_have_text(["Ana"])


def test_changes_at_the_same_moment_are_all_kept(phone):
    people = [stego.Identity.generate() for _ in range(6)]
    added = phone.evaluate(
        """async (cards) => {
          const book = await import("/static/sealing/book.js");
          return Promise.all(cards.map((card, n) => book.addContact(`Person ${n}`, card)));
        }""",
        [person.card for person in people],
    )
    phone.reload()
    words = [person.contact(own_card(phone)).check_words for person in people]
    assert [each["checkWords"] for each in added] == words
    expect(check_words(phone)).to_have_text(words)


def test_a_link_is_offered_on_an_open_page_and_offline(phone):
    make_identity(phone)
    phone.context.set_offline(True)
    phone.evaluate("card => { location.hash = card; }", ANA.card)
    expect(phone.get_by_label("Their card or its link")).to_have_value(ANA.card)
    phone.get_by_label("Name").fill("Ana")
    press(phone, "Add contact")
    expect(names(phone)).to_have_text(["Ana"])


def test_without_scripts_the_page_says_so_and_shows_no_form(new_phone):
    page = new_phone(java_script_enabled=False)
    expect(page.get_by_text("this page needs its scripts")).to_be_visible()
    expect(page.get_by_role("textbox")).to_have_count(0)
