"""The library gives the recorded answers. tests/site/sealing/ asks the same of browsers."""

import pytest

from tests.format_2.sealing_cases import answer, vectors

VECTORS = vectors()


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: f"{vector['action']}: {vector['name']}")
def test_the_library_gives_the_recorded_answer(vector):
    assert answer(vector["action"], vector["given"]) == vector["answer"]


def test_the_vectors_hold_every_kind_and_every_class_of_failure():
    answers = [vector["answer"] for vector in VECTORS]
    assert {each["kind"] for each in answers if "kind" in each} == {0, 1, 2, 3, 4, 5, 6, 7}
    assert {each["error"] for each in answers if "error" in each} == {
        *("empty", "over_limit", "invalid_input", "weak_passphrase", "invalid_secret"),
        *("mistyped_card", "unsafe_card", "own_card"),
        *("not_a_backup", "damaged_backup", "wrong_passphrase"),
    }
