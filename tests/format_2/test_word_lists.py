"""Secrets in languages other than English."""

import random

import pytest

import stego
from stego.formats import packing
from stego.formats.packing import Kind
from stego.formats.v2 import compression, envelope
from tests.decoder import word_lists
from tests.format_2.languages import MESSAGES, mixtures


def payload_size(secret):
    kind, body = compression.pack(secret)
    return envelope.HEAD_BYTES + envelope.TAG_BYTES + len(packing.header(kind, len(body)) + body)


def test_no_message_is_over_half_as_long_again_as_in_english():
    for english, *others in MESSAGES:
        assert compression.pack(english)[0] is Kind.TEXT_MODELLED
        assert max(map(payload_size, others)) <= 1.5 * payload_size(english)


def test_the_second_decoder_reads_every_message():
    for secret in (other for _, *others in MESSAGES for other in others):
        kind, body = compression.pack(secret)
        assert kind is Kind.TEXT_LISTED
        assert word_lists.decompress(body) == compression.unpack(kind, body) == secret


def test_any_mixture_comes_back_exactly():
    texts = mixtures(60)
    packed = [compression.pack(text) for text in texts]
    assert [compression.unpack(*each) for each in packed] == texts
    assert sum(kind is Kind.TEXT_LISTED for kind, _ in packed) > 40


def test_random_bodies_give_a_bounded_text_or_a_refusal():
    rng = random.Random(7)
    for body in [b"", b"\xff" * 9, *(rng.randbytes(rng.choice([1, 5, 30])) for _ in range(20))]:
        try:
            assert 0 < len(compression.unpack(Kind.TEXT_LISTED, body)) <= compression.LONGEST_MODELLED
        except stego.RevealError as error:
            assert error.code == "invalid_secret"


@pytest.mark.parametrize("secret", MESSAGES[3][1:])
def test_a_cover_gives_the_secret_back(secret):
    ana, ben = stego.Identity.generate(), stego.Identity.generate()
    hidden = stego.hide(secret, ana.contact(ben.card), candidates=2)
    assert stego.reveal(hidden.text, ben.contact(ana.card), model="everyday") == secret
