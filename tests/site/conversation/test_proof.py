"""Two phones hold a conversation through a real server, which is then searched for what it must never learn."""

import base64
import json
from urllib.parse import quote, quote_plus

from playwright.sync_api import expect

import stego
from stego.keys.book import Book
from tests.library.support import command
from tests.site.conversation.phones import PHONE, hide, messages, open_conversation, paste, press, thread

# Any twelve bytes of these hold a word that no cover has, or a cover could match one by chance.
SECRETS = [
    "Quince has Okonkwo's ledger 7.",
    "Planetarium, 9pm, gate B4.",
    "Okonkwo's key, número 4471 🔑",
    "Okonkwo has 2: zinc or B12?",
    "Brass B12.\nNot zinc Z9.",
    "B12 then. Tell Quince 9pm.",
    "If wet, viaduct 3, arch 14.",
    "Viaduct 3, arch 14. Ciao Q!",
]
FROM_COMMAND, FROM_LIBRARY = "Typed at tty4 in Tromso.", "From job 88 in Cusco."
PASSPHRASES = {"Ana": "marmot lantern quartz eleven", "Ben": "walrus bobbin saffron twelve"}


class Traffic:
    """All that the browsers send and receive, their workers included."""

    def __init__(self):
        self.requests, self.frames = [], []

    def record(self, page):
        page.context.on("request", lambda request: self.requests.append(request))
        page.on("websocket", self._record_frames)

    def _record_frames(self, socket):
        for event in ("framesent", "framereceived"):
            socket.on(event, lambda frame: self.frames.append(frame.encode() if isinstance(frame, str) else frame))

    def sent(self):
        return b"\n".join(
            f"{request.url.partition('#')[0]} {request.all_headers()}".encode() + (request.post_data_buffer or b"")
            for request in self.requests
        )


def spellings(value):
    """As it is, in hexadecimal, in an address, and in both kinds of Base64 at each of three alignments."""
    forms = {
        value,
        value.hex().encode(),
        value.hex().upper().encode(),
        quote(value).encode(),
        quote_plus(value).encode(),
    }
    for shift in range(3):
        whole_groups = value[shift:][: (len(value) - shift) // 3 * 3]
        forms |= {base64.b64encode(whole_groups), base64.urlsafe_b64encode(whole_groups)}
    return forms


def leaked(values, haystack):
    """Any twelve bytes of a value count, so that an escaped character or a cut hides nothing."""
    pieces = {value[at : at + 12] for value in values for at in range(0, len(value) - 11, 4)}
    return [piece for piece in pieces if any(form in haystack for form in spellings(piece))]


def test_the_search_sees_through_encodings():
    key = bytes(range(200, 232))
    for before in (b"", b"a", b"ab"):
        for encode in (bytes, base64.b64encode, base64.urlsafe_b64encode, base64.b16encode):
            assert leaked([key], encode(before + key + b"z"))


def make_identity(page, site):
    """Returns its card's link."""
    page.goto(f"{site.url}/contacts/")
    press(page, "Make my identity")
    expect(page.locator("#own-card")).to_contain_text("stego-")
    return page.locator("#own-link").text_content()


def add_contact(page, name, link):
    """Returns the check words."""
    page.goto(link)
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Add contact")
    return page.locator(".check-words").inner_text()


def save_backup(page, passphrase):
    page.get_by_text("Back up", exact=True).click()
    for label in ("Passphrase for the backup", "The same again"):
        page.get_by_label(label).fill(passphrase)
    press(page, "Make a backup")
    expect(page.get_by_label("Your backup")).to_be_visible()
    return page.get_by_label("Your backup").input_value()


def restore_backup(page, site, text, passphrase):
    page.goto(f"{site.url}/contacts/")
    page.get_by_text("Restore a backup", exact=True).click()
    page.get_by_label("Backup text").fill(text)
    page.get_by_label("Its passphrase").fill(passphrase)
    press(page, "Restore")
    expect(page.locator(".check-words")).to_be_visible()


def test_a_conversation_that_the_server_cannot_read(site, new_page, tmp_path):
    traffic, pages = Traffic(), {name: new_page(**PHONE) for name in ("Ana", "Ben")}
    ana, ben = pages.values()
    for page in pages.values():
        traffic.record(page)

    links = {name: make_identity(page, site) for name, page in pages.items()}
    assert add_contact(ana, "Ben", links["Ben"]) == add_contact(ben, "Ana", links["Ana"])
    backups = {name: save_backup(page, PASSPHRASES[name]) for name, page in pages.items()}

    for page in pages.values():
        open_conversation(page, site)
    ana.get_by_label("Keep this conversation").check()
    chat = []
    for number, secret in enumerate(SECRETS):
        name, sender, receiver = ("Ben", ben, ana) if number % 2 else ("Ana", ana, ben)
        parts = hide(sender, secret)
        chat += [f"[02/01/2027, 18:0{number}:00] {name}: {part}" for part in parts]
        assert paste(receiver, "\n".join(parts)) == ""
        assert thread(receiver)[-1] == (name, secret)
        if number == 3:  # Ana has kept the conversation. Ben has not, so he pastes the chat.
            ana.reload()
            ben.reload()
            expect(messages(ana)).to_have_count(4)
            expect(ben.get_by_label("Cover text")).to_be_visible()
            assert thread(ben) == []
            assert paste(ben, "\n".join(chat)) == ""
    assert thread(ana) == list(zip(["You", "Ben"] * 4, SECRETS, strict=True))
    assert thread(ben) == list(zip(["Ana", "You"] * 4, SECRETS, strict=True))
    assert ana.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    # Ana moves to the command, and Ben to the library.
    def as_ana(*arguments, data=""):
        environment = {"STEGO_CONTACTS": str(tmp_path / "ana")}
        result = command(*arguments, data=data.encode(), passphrase=PASSPHRASES["Ana"], **environment)
        assert result.returncode == 0, result.stderr
        return result.stdout.decode()

    as_ana("contacts", "restore", data=backups["Ana"])
    bens_book = Book(tmp_path / "ben")
    bens_book.restore(backups["Ben"], PASSPHRASES["Ben"])
    from_command = as_ana("hide", "--to", "Ben", data=FROM_COMMAND)
    from_library = stego.hide(FROM_LIBRARY, bens_book.contact("Ana")).text
    everything = "\n".join([*chat, from_command, from_library])
    all_secrets = [*SECRETS, FROM_COMMAND, FROM_LIBRARY]

    by_library = stego.reveal_all(everything, bens_book.contact("Ana"))
    by_command = map(json.loads, as_ana("reveal", "--from", "Ben", "--json", data=everything).splitlines())

    # Her new phone gets the command's backup.
    new_phone = new_page(**PHONE)
    traffic.record(new_phone)
    restore_backup(new_phone, site, as_ana("contacts", "backup"), PASSPHRASES["Ana"])
    open_conversation(new_phone, site)
    complaint = paste(new_phone, everything)

    identities = [Book(tmp_path / name).identity() for name in ("ana", "ben")]
    texts = [*all_secrets, *PASSPHRASES.values(), *(identity.card for identity in identities)]
    private = [*(text.encode() for text in texts), *(identity.private_bytes for identity in identities)]
    files = {path.name: path.read_bytes() for path in site.log_path.parent.rglob("*") if path.is_file()}
    places = {"requests": traffic.sent(), "frames": b"\n".join(traffic.frames), **files}
    assert {place: found for place, content in places.items() if (found := leaked(private, content))} == {}

    # The same search does find what the server is meant to have: a cover, and its job.
    cover = [parts[0].encode()]
    database = b"".join(content for name, content in files.items() if "sqlite3" in name)
    assert leaked(cover, places["requests"]) and leaked(cover, places["frames"]) and leaked(cover, database)
    assert b"job=" in files["output.log"]
    assert any("/sealing/compressor" in request.url for request in traffic.requests), "a worker's requests are seen"

    # Page, command and library have each read what all three wrote.
    is_anas = [True, False] * 5
    expected = list(zip(all_secrets, is_anas, strict=True))
    assert [(each.secret, not each.is_mine) for each in by_library] == expected
    assert [(each["secret"], each["is_mine"]) for each in by_command] == expected
    assert [(secret, writer == "You") for writer, secret in thread(new_phone)] == expected
    assert complaint == ""
