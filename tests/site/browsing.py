"""What a person does on the pages, by the labels that they see."""

from playwright.sync_api import expect

PASSPHRASE = "plum river"


def start_hide(page, url, secret, passphrase=PASSPHRASE, method=None):
    page.goto(url)
    page.get_by_label("Secret message").fill(secret)
    page.get_by_label("Passphrase").fill(passphrase)
    if method:
        page.get_by_role("radio", name=method).check()
        page.get_by_text("Options").click()


def press(page, name):
    page.get_by_role("button", name=name).click()


def cover(page):
    field, alert = page.get_by_label("Cover text"), page.get_by_role("alert")
    field.or_(alert).wait_for(timeout=300_000)  # The first use of the LLM downloads it.
    assert alert.all_inner_texts() == []
    expect(field).not_to_be_editable()
    return field.input_value()


def reveal(page, url, text, passphrase=PASSPHRASE, unsealed=False, **fields):
    page.goto(f"{url}/reveal/{'?unsealed=1' * unsealed}")
    for label, value in {"Cover text": text, "Passphrase": passphrase, **fields}.items():
        page.get_by_label(label).fill(value)
    press(page, "Reveal")


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def download(page, link=None):
    with page.expect_download() as started:
        (link or page.get_by_role("link", name="Download")).click()
    return started.value


def record_traffic(page):
    """A list that grows by every address, body and websocket frame that the page sends."""
    sent = []
    page.context.on("request", lambda request: sent.extend([request.url.encode(), request.post_data_buffer or b""]))
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame.encode())))
    return sent


def hold_job(page):
    """Keeps all news of a job from the page, which therefore shows it as under way however quick it is."""
    page.route("**/jobs/*/status", lambda route: route.abort())
    page.add_init_script("delete window.WebSocket")
    page.evaluate("delete window.WebSocket")
