"""The browser's modules agree with the library, in Chromium and in Firefox, as the real site serves them."""

import json
import random
import sys
from pathlib import Path
from unicodedata import ucd_3_2_0

import pytest

import stego
from harness.firefox import Firefox
from stego import sealed
from stego.formats.packing import Kind
from stego.formats.v2 import compression
from tests.format_2.languages import MESSAGES, mixtures
from tests.format_2.sealing_cases import answer, describe, seal_packed, to_key, vectors

CASES = Path(__file__).with_name("cases.js").read_text()
ANA, BEN = stego.Identity(bytes(range(32))), stego.Identity(bytes(range(32, 64)))
ANAS_KEY = {"identity": ANA.private_bytes.hex(), "card": BEN.card}
BENS_KEY = {"identity": BEN.private_bytes.hex(), "card": ANA.card}
PIECES = [
    *("meet", "me", "at", "the", "Station", "I", "i", "don’t", "it's", "NOW", "McCoy", "tomorrow", "and bring it"),
    *' .,!?;:"“”-\n\t0159é九😀\0\ufeff',
    *" " * 12,
]


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def page(request, site, tmp_path_factory):
    if request.param == "firefox":
        opened = Firefox(tmp_path_factory.mktemp("firefox"))
    else:
        opened = request.getfixturevalue("browser").new_page()
    with opened as page:
        page.goto(f"{site.url}/contacts/")
        yield page


def answers(page, cases):
    return json.loads(page.evaluate(CASES, json.dumps(cases)))


def random_secret(rng):
    text = "".join(rng.choices(PIECES, k=rng.choice([1, 4, 12, 30])))
    data = rng.choice([text.encode(), rng.randbytes(rng.choice([1, 127, 2_047, 2_048])), rng.randbytes(9) * 300])
    long_text = (text * 2_001)[:3_000]
    return rng.choice([text, text, text, text + "\udc80", long_text, data, stego.NamedFile(data, "été 1.bin")])


@pytest.mark.parametrize("action", ["tidy", "pack", "seal", "open", "card", "restore"])
def test_the_modules_give_the_recorded_answers(page, action):
    chosen = [vector for vector in vectors() if vector["action"] == action]
    given = answers(page, [(action, vector["given"]) for vector in chosen])
    names = [vector["name"] for vector in chosen]
    assert dict(zip(names, given, strict=True)) == {vector["name"]: vector["answer"] for vector in chosen}


def test_random_secrets_cross_both_ways(page):
    rng = random.Random(2)
    secrets = [random_secret(rng) for _ in range(40)]
    secrets += [rng.randbytes(stego.limits.SECRET_BYTES), "a" * stego.limits.SECRET_BYTES]
    keys = [({"passphrase": "plum river"},) * 2] + [(ANAS_KEY, BENS_KEY)] * (len(secrets) - 1)
    trips = list(zip(secrets, keys, strict=True))

    made = answers(page, [("payload", {"secret": describe(secret), "key": own}) for secret, (own, _) in trips])
    for (secret, (own, other)), each in zip(trips, made, strict=True):
        payload, key = bytes.fromhex(each["payload"]), to_key(own)
        assert each["size"] == len(payload)
        assert describe(sealed.unseal(payload, to_key(other))) == describe(secret)
        kind, body = compression.pack(secret)
        if kind not in (Kind.TEXT_DEFLATED, Kind.BYTES_DEFLATED, Kind.NAMED):  # each has its own deflate
            assert payload == seal_packed(key, payload[: key.salt_bytes], kind, body)

    cases = [
        ("open", {"payload": sealed.seal(secret, to_key(other)).hex(), "key": own}) for secret, (own, other) in trips
    ]
    assert [each["secret"] for each in answers(page, cases)] == [describe(secret) for secret in secrets]


def test_other_languages_are_packed_alike(page):
    texts = [text for row in MESSAGES[::6] for text in row] + mixtures(30)
    cases = [("pack", {"secret": {"text": text}}) for text in texts]
    assert answers(page, cases) == [answer(*case) for case in cases]
    cases = [("open", {"payload": sealed.seal(text, to_key(BENS_KEY)).hex(), "key": ANAS_KEY}) for text in texts]
    assert [each["secret"]["text"] for each in answers(page, cases)] == texts


def test_the_library_restores_a_browsers_backup(page):
    [text] = answers(page, [("backup", {"key": ANAS_KEY, "passphrase": "it’s our café"})])
    restored = answer("restore", {"backup": text, "passphrase": "it's our cafe\u0301"})
    assert restored == {"mine": ANA.card, "contacts": {"Other": BEN.card}}


def test_every_character_that_could_be_changed_is_tidied_alike(page):
    points = [*range(0xD800), *range(0xF900, 0x12000), *range(0x1D000, 0x1FC00), *range(0x2F800, 0x2FB00)]
    texts = ["".join(map(chr, points[at : at + 500])) for at in range(0, len(points), 500)]
    given = answers(page, [("tidy", {"text": text}) for text in texts])
    assert given == [answer("tidy", {"text": text}) for text in texts]


def test_the_table_of_unicode_3_2_is_pythons(page):
    read = "async (url) => JSON.stringify((await import(location.origin + url)).ASSIGNED)"
    ranges = json.loads(page.evaluate(read, "/static/sealing/format/unicode-3.2.js"))
    listed = [point for first, last in ranges for point in range(first, last + 1)]
    assert listed == [point for point in range(sys.maxunicode + 1) if ucd_3_2_0.category(chr(point)) != "Cn"]
