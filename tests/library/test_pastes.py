import random
import textwrap
from email.message import EmailMessage

import pytest

import stego
from tests.library import transit
from tests.library.support import MESSAGE, MODES, PASSPHRASE, THOROUGH, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")

OPENINGS = ("Dear Anna, I hope", "I was thinking about what you said to me the other day and", 'It\'s "so" - well')


@pytest.mark.parametrize("method", ["clls", "stbs"])
@pytest.mark.parametrize("change", transit.CHANGES, ids=lambda change: change.__name__)
def test_each_change_alone(method, change):
    hidden = stego.hide(MESSAGE, PASSPHRASE, method=method, candidates=4)
    for seed in range(4):
        assert stego.reveal(change(hidden.text, random.Random(seed)), PASSPHRASE, serial=hidden.serial) == MESSAGE


def test_random_mixes_of_changes():
    chance, lost = random.Random(7), []
    for number in range(1000 if THOROUGH else 40):
        mode = dict(chance.choice([*MODES.values(), *[MODES["clls"], MODES["stbs"]] * 3]))
        if "method" not in mode and chance.random() < 0.2:
            mode["opening"] = chance.choice(OPENINGS)
        secret = chance.randbytes(chance.choice((1, 20, 40, 200)))
        hidden = stego.hide(secret, PASSPHRASE, candidates=4, **mode)
        text, changes = transit.travelled(hidden.text, chance)
        try:
            assert stego.reveal(text, PASSPHRASE, serial=hidden.serial, method=hidden.method) == secret
        except stego.StegoError:
            lost.append((number, mode, changes, text))
    assert not lost


@pytest.mark.parametrize("width", [*range(1, 20), 200])
def test_wrapped_at_any_width(width):
    text = stego.hide(MESSAGE, PASSPHRASE, candidates=4).text
    assert stego.reveal(textwrap.fill(text, width, break_long_words=False), PASSPHRASE) == MESSAGE
    assert stego.reveal("\n".join(text[at : at + width] for at in range(0, len(text), width)), PASSPHRASE) == MESSAGE


def test_words_hyphenated_at_line_ends():
    words = stego.hide(MESSAGE * 2, PASSPHRASE, candidates=4).text.split()
    text = " ".join(f"{word[:4]}-\n{word[4:]}" if len(word) > 8 and word.isalpha() else word for word in words)
    assert stego.reveal(text, PASSPHRASE) == MESSAGE * 2


@pytest.mark.parametrize("method", ["clls", "stbs"])
@pytest.mark.parametrize(
    "message",
    [
        "[02/01/2027, 10:1{n}:07] Ana: {part}",
        "Ann Lee, [02.01.2027 09:1{n}]\n{part}\n",
        "Ann — Today at 9:1{n} AM\n{part}",
        "  9:1{n} AM\n{part}",
        "({n}/5) {part}",
    ],
)
def test_a_cover_sent_as_several_messages(method, message):
    hidden = stego.hide(MESSAGE, PASSPHRASE, method=method, candidates=4)
    parts = enumerate(textwrap.wrap(hidden.text, 90, break_on_hyphens=False), 1)
    chat = "\n".join(message.format(n=n, part=part) for n, part in parts)
    assert stego.reveal(chat, PASSPHRASE, serial=hidden.serial) == MESSAGE


def test_a_whole_mail():
    mail = EmailMessage()
    mail.set_content(f"Hi Bob,\n\n{stego.hide(MESSAGE, PASSPHRASE).text}\n\nAnn", cte="quoted-printable")
    assert stego.reveal(mail.as_string(), PASSPHRASE) == MESSAGE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(encoding):
    text = "“Déjà vu,” she said – it’s here…\r\n"
    assert stego.decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("typed", ["Zo\xeb's dog", "Zoe\u0308\u2019s dog\u200b", " Zo\xeb's\xa0dog\r\n"])
def test_a_passphrase_however_it_is_typed(typed):
    assert stego.reveal(stego.hide("x", "Zo\xeb's dog", candidates=1).text, typed) == "x"
