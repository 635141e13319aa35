import random
import re
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import stego
from stego import limits
from stego.formats.v1.text import WORD, fold
from stego.methods.decency import is_indecent
from tests.library.support import BUNDLED, MESSAGE, PASSPHRASE, THOROUGH, cheap_keys, every_mode  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")
quick = settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
any_text = st.text(st.characters(exclude_categories=()), min_size=1, max_size=60)


def round_trip(secret, **options):
    hidden = stego.hide(secret, PASSPHRASE, **options)
    revealed = stego.reveal(hidden.text, PASSPHRASE, serial=hidden.serial)
    assert type(revealed) is type(secret)
    assert revealed == secret
    return hidden


@every_mode
@quick
@given(secret=any_text | st.binary(min_size=1, max_size=60) | st.text("abct eIH.!'\"\n9’É", min_size=1))
def test_any_text_and_any_bytes_come_back(mode, secret):
    hidden = round_trip(secret, candidates=2, **mode)
    assert re.fullmatch(r"\w[\w .,;:!?']*[.!?]", hidden.text)
    assert "  " not in hidden.text and "_" not in hidden.text
    assert not any(map(is_indecent, hidden.sentences))


@pytest.mark.parametrize(
    "secret",
    ["👨‍👩‍👧 שלום \u202eabc", "\0", "  padded \r\n", "\n", "{{ x }} <b>=1+1 \x1b[2J", b"plain text as bytes\n"],
)
def test_awkward_secrets(secret):
    round_trip(secret, candidates=1)


@pytest.mark.parametrize("model", BUNDLED if THOROUGH else ["gutenberg", "everyday-stbs"])
def test_the_largest_secret_fits(model):
    round_trip(random.Random(0).randbytes(limits.SECRET_BYTES), model=model, candidates=1)


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_model_has_room_for_the_largest_secret(name):
    assert 1.1 * stego.load_model(name).characters_per_byte * limits.SECRET_BYTES < limits.COVER_BYTES


@pytest.mark.parametrize("size", [126, 127, 128, 2047, 2048])
def test_each_size_of_header(size):
    round_trip(random.Random(size).randbytes(size), method="stbs", candidates=1)


def test_everyday_covers_are_short_and_made_of_the_corpus_words():
    covers = [round_trip(MESSAGE) for _ in range(9)]
    # Nine covers are too few to hold the median of 360 characters, which benchmarks.detection measures.
    payload_bytes = len(covers[0].draft.payload) // 2
    assert payload_bytes <= 44 and statistics.mean(len(hidden.text) for hidden in covers) <= 9.5 * payload_bytes
    known = {word.rstrip(".") for word in stego.load_model("everyday").words}
    for hidden in covers:
        assert known.issuperset(WORD.findall(fold(hidden.text)))
        assert hidden.start is None
        assert 1 < len(hidden.candidates) <= stego.list_methods()[0].candidates
        assert hidden.perplexity == min(c.perplexity for c in hidden.candidates if c.shortlisted)
        assert hidden.embedding_rate == len(MESSAGE) / len(hidden.text)


@pytest.mark.parametrize(
    "opening",
    [
        "Zyx",
        "Dear Aunt Polly,",
        'She said "come"',
        'She said "no',
        "Well -",
        "At 9 we 🙂",
        "It’s  NOT so - is it?",
        "So " + "very " * 28 + "odd.",
    ],
)
def test_a_cover_begins_with_its_opening(opening):
    hidden = round_trip(MESSAGE, opening=opening, candidates=4)
    assert hidden.text.startswith(" ".join(opening.split()))


def test_a_pool_gives_the_start():
    pool = {"The old clock in the hall": 1.0, "Never this one": 0.0}
    hidden = round_trip(MESSAGE, pool=pool, candidates=4)
    assert hidden.start == "The old clock in the hall"
    assert hidden.text.startswith(hidden.start)


def test_threads_can_share_a_model():
    with ThreadPoolExecutor(4) as pool:
        assert len({hidden.text for hidden in pool.map(round_trip, [MESSAGE] * 8)}) == 8


def test_progress_shows_candidates_and_can_cancel():
    seen = []
    stego.hide(MESSAGE, PASSPHRASE, progress=seen.append)
    assert any(progress.texts for progress in seen if progress.stage == "Writing candidates")
    assert MESSAGE not in repr(seen)

    def cancel(progress):
        if progress.stage == "Writing candidates":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stego.hide(MESSAGE, PASSPHRASE, progress=cancel)
