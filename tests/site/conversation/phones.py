"""What a person does on the conversation page, on a phone."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
# Chromium on Linux has no share sheet.
SHARE_SHEET = "window.shared = []; navigator.share = async (data) => { shared.push(data) }"


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def open_conversation(page, site):
    page.goto(f"{site.url}/conversation/")
    expect(page.get_by_text("Starting. If this stays")).to_be_hidden()


def messages(page):
    return page.get_by_role("list", name="Messages").locator("> li")


def thread(page):
    """Each message's writer and secret."""
    return list(zip(*(page.locator(name).all_text_contents() for name in (".writer", ".secret")), strict=True))


def submit(page, name):
    """Returns what the page complains of, once the job has ended."""
    press(page, name)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return " ".join(page.get_by_role("alert").all_inner_texts())


def hide(page, secret):
    page.get_by_label("Secret message").fill(secret)
    assert submit(page, "Hide") == ""
    return copy_parts(page)


def copy_parts(page):
    """The newest cover's parts and serial, as the clipboard gets them."""
    parts = []
    for part in messages(page).last.locator(".parts > li").all():
        press(part, "Copy")
        expect(part.locator(".hint")).to_contain_text("copied")
        parts.append(page.evaluate("navigator.clipboard.readText()"))
    return parts


def paste(page, text):
    page.get_by_label("Cover text").fill(text)
    return submit(page, "Reveal")


def in_book(page, script, argument=None):
    """Runs an expression with the browser's address book as `book`."""
    return page.evaluate(
        f"async (given) => {{ const book = await import('/static/sealing/book.js'); return {script} }}", argument
    )
