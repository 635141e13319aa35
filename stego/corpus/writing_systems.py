"""What a corpus's script asks of its reader."""

import re
from collections.abc import Sequence

from stego.errors import CorpusError

MOST_CHARACTERS_PER_SPACE = 18  # English has 5 or 6, and languages with long words about 10
UNSPACED_SHARE = 0.3  # of the characters that are not white space
SAMPLE_CHARACTERS = 200_000

_UNSPACED = {
    "Chinese or Japanese": re.compile("[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]"),
    "Thai, Lao, Tibetan, Burmese or Khmer": re.compile("[\u0e00-\u109f\u1780-\u17ff]"),
}
_TYPED_ARMENIAN_STOP = re.compile("(?<=[\u0531-\u0587]):")
_TYPED_DANDA = re.compile(r"(?<=[\u0900-\u0a7f]) ?\|+")


def check_spaced(documents: Sequence[str]) -> None:
    """Chinese is refused even with spaces put in, since a cover would have them too, and no reader does."""
    advice = "Models learn only from languages that put spaces between words."
    size = sum(map(len, documents))
    sample = "".join("".join(document[:: 1 + size // SAMPLE_CHARACTERS] for document in documents).split())
    for name, letter in _UNSPACED.items():
        if len(letter.findall(sample)) > UNSPACED_SHARE * len(sample):
            raise CorpusError(f"The corpus is in {name}. {advice}", field="corpus")
    spaces = sum(document.count(space) for document in documents for space in " \t\xa0")
    if size > MOST_CHARACTERS_PER_SPACE * (spaces + 1):
        raise CorpusError(f"The corpus has hardly any spaces between its words, as in a list. {advice}", field="corpus")


def with_own_stops(line: str) -> str:
    """Many keyboards lack these stops, so people type an ASCII sign that looks alike."""
    return line if line.isascii() else _TYPED_DANDA.sub("।", _TYPED_ARMENIAN_STOP.sub("։", line))
