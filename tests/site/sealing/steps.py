"""What a person does on the contacts page, by the labels that they see."""

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 700}
PASSPHRASE = "plum river"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def make_identity(page):
    press(page, "Make my identity")
    return own_card(page)


def own_card(page):
    expect(page.get_by_role("heading", name="Your card")).to_be_visible()
    return page.locator("#own-card").inner_text()


def offer(page, name, card):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Their card or its link").fill(card)
    press(page, "Add contact")


def add(page, name, card):
    offer(page, name, card)
    expect(page.get_by_text(f"Added {name}.")).to_be_visible()


def names(page):
    return page.get_by_role("heading", level=3)


def check_words(page):
    return page.locator(".check-words")


def ask_for_backup(page, passphrase=PASSPHRASE, repeated=None):
    press(page, "Back up now")
    page.get_by_label("Passphrase for the backup").fill(passphrase)
    page.get_by_label("The same again").fill(repeated or passphrase)
    press(page, "Make a backup")


def restore(page, text, passphrase=PASSPHRASE):
    if not page.get_by_label("Backup text").is_visible():
        page.get_by_text("Restore a backup").click()
    page.get_by_label("Backup text").fill(text)
    page.get_by_label("Its passphrase").fill(passphrase)
    press(page, "Restore")


def expect_alert(page, words):
    expect(page.get_by_role("alert")).to_contain_text(words)


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab
