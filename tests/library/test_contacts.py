"""Identities, the address book and its backup."""

import base64
import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

import stego
from stego.formats.v2 import cards
from stego.keys import Passphrase
from stego.keys.book import Book
from tests.library.support import MESSAGE, PASSPHRASE, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")

# Every point of low order that has a spelling below the field's prime.
LOW_ORDER = [
    bytes(32),
    (1).to_bytes(32, "little"),
    (2**255 - 20).to_bytes(32, "little"),
    bytes.fromhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800"),
    bytes.fromhex("5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157"),
]


def new_card():
    return stego.Identity.generate().card


def code_of(call, *arguments, **keywords):
    with pytest.raises(stego.StegoError) as refusal:
        call(*arguments, **keywords)
    return refusal.value.code


def cards_in(book):
    return {name: contact.card for name, contact in book.contacts().items()}


def sealed_by_hand(plain):
    """The backup's layout, without the code under test."""
    salt, nonce = bytes(range(16)), bytes(range(12))
    data = salt + nonce + AESGCM(Passphrase(PASSPHRASE).derive(salt)[0].secret).encrypt(nonce, plain, None)
    return "stego-backup-" + base64.urlsafe_b64encode(data + hashlib.sha256(data).digest()[:4]).decode().rstrip("=")


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path / "mine")
    book.add("Ana", new_card())
    return book


def test_two_cards_make_a_key_that_tells_who_wrote():
    me, ana, stranger = (stego.Identity.generate() for _ in range(3))
    cover = stego.hide(MESSAGE, me.contact(ana.card)).text

    hers, mine = (stego.reveal_details(cover, key) for key in (ana.contact(me.card), me.contact(ana.card)))
    assert (hers.secret, hers.is_mine, mine.secret, mine.is_mine) == (MESSAGE, False, MESSAGE, True)
    with pytest.raises(stego.RevealError):
        stego.reveal(cover, stranger.contact(me.card))


def test_check_words_agree_unless_a_card_was_swapped():
    me, ana, stranger = (stego.Identity.generate() for _ in range(3))
    assert me.contact(ana.card).check_words == ana.contact(me.card).check_words
    assert me.contact(stranger.card).check_words != ana.contact(stranger.card).check_words


def test_a_card_is_read_from_a_link_in_any_case(book):
    card = new_card()
    assert book.add("Ben", f" https://site.test/contacts/#{card.upper()}\n").card == card


def test_any_one_wrong_character_in_a_card_is_refused():
    me, card = stego.Identity(bytes(range(32))), stego.Identity(bytes(range(1, 33))).card
    for at in range(len(cards.PREFIX), len(card)):
        mistyped = card[:at] + ("3" if card[at] == "2" else "2") + card[at + 1 :]
        assert code_of(me.contact, mistyped) == "mistyped_card"


def test_a_bad_contact_changes_nothing(book):
    before = book.file.read_bytes()
    for point in LOW_ORDER:
        assert code_of(book.add, "Ben", cards.spell(point)) == "unsafe_card"
    for name in ("", " ", "x" * 61, "a\x1b[2J", "\udcff", None):
        assert code_of(book.add, name, new_card()) == "invalid_name"
    assert code_of(book.add, "Ben", new_card()[:-1]) == "mistyped_card"
    assert code_of(book.add, "Ben", book.identity().card) == "own_card"
    assert code_of(book.add, "Ben", book.contact("Ana").card) == "known_card"
    assert code_of(book.remove, "Ben") == code_of(book.contact, "Ben") == "unknown_contact"
    assert book.file.read_bytes() == before


@pytest.mark.parametrize("name", ["Ana", "ana", " ANA "])
def test_a_known_name_takes_a_new_card_only_when_told_to(book, name):
    old, new = book.contact("Ana").card, new_card()
    book.add(name, old)
    assert code_of(book.add, name, new) == "card_changed"
    assert cards_in(book) == {"Ana": old}
    book.add(name, new, replace=True)
    assert cards_in(book) == {"Ana": new}


def test_changes_at_once_are_all_kept_under_one_identity(tmp_path):
    def add(number):
        book = Book(tmp_path)
        book.add(f"Contact {number}", new_card())
        return book.identity().card

    with ThreadPoolExecutor(8) as pool:
        identities = set(pool.map(add, range(16)))
    assert (len(identities), len(Book(tmp_path).contacts())) == (1, 16)


def test_a_backup_is_read_however_it_was_wrapped(book, tmp_path):
    book.add("Zoë 🙂", new_card())
    text, other = book.backup(PASSPHRASE), Book(tmp_path / "other")
    other.restore("\r\n ".join(text[at : at + 10] for at in range(0, len(text), 10)), PASSPHRASE)
    assert (other.identity().private_bytes, cards_in(other)) == (book.identity().private_bytes, cards_in(book))


def test_a_backup_has_the_documented_layout(tmp_path):
    identity, card, book = stego.Identity.generate(), new_card(), Book(tmp_path)
    plain = json.dumps({"identity": identity.private_bytes.hex(), "contacts": {"Ana": card}})
    assert book.restore(sealed_by_hand(plain.encode()), PASSPHRASE).card == identity.card
    assert cards_in(book) == {"Ana": card}


def test_damage_is_told_from_a_wrong_passphrase(book):
    text, before = book.backup(PASSPHRASE), book.file.read_bytes()
    for at in range(len("stego-backup-"), len(text) - 1):
        changed = text[:at] + ("B" if text[at] == "A" else "A") + text[at + 1 :]
        for damaged in (changed, text[:at], f"{text[:at]}é{text[at:]}"):
            assert code_of(book.restore, damaged, PASSPHRASE, replace=True) == "damaged_backup"
    assert code_of(book.restore, text, "another passphrase", replace=True) == "wrong_passphrase"
    assert code_of(book.restore, new_card(), PASSPHRASE) == "not_a_backup"
    assert book.file.read_bytes() == before


@pytest.mark.parametrize(
    "contacts", ["[]", '{"Ana": 1}', '{"Ana": "x"}', json.dumps({"Ana": cards.spell(bytes(32))}), "[" * 5000]
)
def test_a_backup_that_opens_is_still_checked(book, contacts):
    text = sealed_by_hand(f'{{"identity": "{"11" * 32}", "contacts": {contacts}}}'.encode())
    assert code_of(book.restore, text, PASSPHRASE, replace=True) == "damaged_backup"
    assert list(book.contacts()) == ["Ana"]


def test_a_backup_needs_an_identity_and_a_strong_passphrase(book, tmp_path):
    assert code_of(book.backup, "password") == "weak_passphrase"
    assert code_of(Book(tmp_path / "none").backup, PASSPHRASE) == "no_identity"


def test_an_older_backup_keeps_newer_contacts_and_cards(book):
    text, old = book.backup(PASSPHRASE), cards_in(book)
    book.remove("Ana")
    ben = book.add("Ben", new_card()).card
    book.restore(text, PASSPHRASE)
    assert cards_in(book) == old | {"Ben": ben}

    book.add("Ana", new_card(), replace=True)
    assert code_of(book.restore, text, PASSPHRASE) == "card_changed"
    book.restore(text, PASSPHRASE, replace=True)
    assert cards_in(book) == old | {"Ben": ben}


def test_a_damaged_book_is_left_alone_until_it_is_replaced(book):
    text, card = book.backup(PASSPHRASE), book.identity().card
    damaged = book.file.read_bytes()[:-5]
    book.file.write_bytes(damaged)
    assert code_of(book.create_identity) == code_of(book.restore, text, PASSPHRASE) == "damaged_book"
    assert book.file.read_bytes() == damaged
    assert book.restore(text, PASSPHRASE, replace=True).card == book.identity().card == card
