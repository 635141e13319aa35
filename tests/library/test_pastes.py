import functools
import json
import random
import textwrap
from email.message import EmailMessage
from pathlib import Path
from typing import NamedTuple

import pytest

import stego
from stego.randomness import rng
from tests.library import chats, transit
from tests.library.support import MESSAGE, MODES, PASSPHRASE, THOROUGH, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")

OPENINGS = ("Dear Anna, I hope", "I was thinking about what you said to me the other day and", 'It\'s "so" - well')
SMALL_TALK = [
    ("Ana", "Are you two coming on Saturday?"),
    ("Mark Lee", "yes"),
    ("Mark Lee", "See you at 9:30"),
    ("Ana", "ok, bring the map"),
]


class Cover(NamedTuple):
    text: str
    secret: str | bytes
    serial: str | None
    options: dict

    def opens_from(self, paste, **keywords):
        return stego.reveal(paste, PASSPHRASE, serial=self.serial, **keywords) == self.secret


def new_cover(secret=MESSAGE, **options):
    hidden = stego.hide(secret, PASSPHRASE, candidates=2, **options)
    return Cover(hidden.text, secret, hidden.serial, options)


# Format 1 is no longer written, so these were kept.
OLD_COVERS = [
    Cover(entry["text"], bytes.fromhex(entry["secret_hex"]), entry["serial"], entry["options"])
    for entry in json.loads((Path(__file__).parents[1] / "format_1/cheap_covers.json").read_text())
]


@functools.cache
def usual_cover(kind):
    version, method = kind.split("-")
    options = MODES[method]
    if version == "2":
        with pytest.MonkeyPatch.context() as patch:  # the same cover, whichever test asks first
            source = random.Random(kind)
            for name in ("random", "getrandbits", "randbytes"):
                patch.setattr(rng, name, getattr(source, name))
            return new_cover(**options)
    return next(cover for cover in OLD_COVERS if cover.options == options and 20 <= len(cover.secret) <= 40)


@pytest.fixture(params=["1-clls", "1-stbs", "2-clls", "2-stbs"])
def cover(request, cheap_keys):  # noqa: F811
    return usual_cover(request.param)


clls_only = pytest.mark.parametrize("cover", ["1-clls", "2-clls"], indirect=True)


@pytest.mark.parametrize("change", transit.CHANGES, ids=lambda change: change.__name__)
def test_each_change_alone(cover, change):
    for paste in {change(cover.text, random.Random(seed)) for seed in range(4 if THOROUGH else 2)}:
        assert cover.opens_from(paste)


def random_cover(chance):
    mode = dict(chance.choice([*MODES.values(), *[MODES["clls"], MODES["stbs"]] * 3]))
    if "method" not in mode and chance.random() < 0.2:
        mode["opening"] = chance.choice(OPENINGS)
    return new_cover(chance.randbytes(chance.choice((1, 20, 40, 200) if THOROUGH else (1, 20, 40))), **mode)


@pytest.mark.parametrize("version", [1, 2])
def test_random_mixes_of_changes(version):
    chance, lost = random.Random(7), []
    for number in range(1000 if THOROUGH else 40 // version):
        cover = OLD_COVERS[number % len(OLD_COVERS)] if version == 1 else random_cover(chance)
        text, changes = transit.travelled(cover.text, chance)
        try:
            assert cover.opens_from(text, method=cover.options.get("method", "clls"))
        except stego.StegoError:
            lost.append((number, cover.options, changes, text))
    assert not lost


@clls_only
@pytest.mark.parametrize("width", [*range(1, 20), 200] if THOROUGH else [1, 2, 5, 11, 19, 200])
def test_wrapped_at_any_width(cover, width):
    text = cover.text
    assert cover.opens_from(textwrap.fill(text, width, break_long_words=False))
    assert cover.opens_from("\n".join(text[at : at + width] for at in range(0, len(text), width)))


@clls_only
def test_words_hyphenated_at_line_ends(cover):
    words = cover.text.split()
    text = " ".join(f"{word[:4]}-\n{word[4:]}" if len(word) > 6 and word.isalpha() else word for word in words)
    assert "-\n" in text and cover.opens_from(text)


@pytest.mark.parametrize(
    "message",
    [
        "[02/01/2027, 10:1{n}:07] Ana: {part}",
        "Ann Lee, [02.01.2027 09:1{n}]\n{part}\n",
        "Ann — Today at 9:1{n} AM\n{part}",
        "  9:1{n} AM\n{part}",
        "({n}/9) {part}",
    ],
)
def test_a_cover_sent_as_several_messages(cover, message):
    parts = enumerate(textwrap.wrap(cover.text, max(90, len(cover.text) // 8), break_on_hyphens=False), 1)
    assert cover.opens_from("\n".join(message.format(n=n, part=part) for n, part in parts))


@clls_only
@pytest.mark.parametrize("layout", chats.LAYOUTS.values(), ids=chats.LAYOUTS)
def test_a_cover_in_a_thread(cover, layout):
    assert cover.opens_from(layout([*SMALL_TALK, ("Ana", cover.text), *SMALL_TALK]))


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64"])
def test_a_whole_mail(cover, encoding):
    mail = EmailMessage()
    mail.set_content(f"Hi Bob,\n\n{cover.text}\n\nAnn", cte=encoding)
    assert cover.opens_from(mail.as_string())


def test_a_reply_above_what_outlook_quotes():
    new, old = new_cover("New."), usual_cover("2-clls")
    assert new.opens_from(f"{new.text}\n\nFrom: Ann\nSent: Saturday\nSubject: Notes\n\n{old.text}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(encoding):
    text = "“Déjà vu,” she said – it’s here…\r\n"
    assert stego.decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("typed", ["Zo\xeb's dog", "Zoe\u0308\u2019s dog\u200b", " Zo\xeb's\xa0dog\r\n"])
def test_a_passphrase_however_it_is_typed(typed):
    assert stego.reveal(stego.hide("x", "Zo\xeb's dog", candidates=1).text, typed) == "x"
