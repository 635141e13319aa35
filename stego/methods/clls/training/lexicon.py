"""What a CLLS model takes from its corpus besides weights: the alphabet, the words and the start strings."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from stego.errors import CorpusError
from stego.formats.v1.text import JOINERS
from stego.formats.v2.text import fold, is_word, words_and_marks
from stego.methods.clls.grammar import MARKS
from stego.methods.clls.lstm import MOST_SYMBOLS
from stego.methods.clls.model import MOST_WORD_BYTES
from stego.methods.decency import is_indecent

RAREST_LETTER = 1 / 50_000
LONGEST_WORD = 24
RAREST_SHORT_WORD = {1: 1 / 3_000, 2: 1 / 20_000}  # by length; rarer ones are initials, numerals and dialect
ENOUGH_WORDS = 5_000  # with this many that occur twice, those seen once are left out: most misprints are among them
FEWEST_WORDS = 50

Paragraphs = Iterable[Sequence[str]]  # words and marks


def alphabet(paragraphs: Paragraphs) -> str:
    counts = Counter(fold("".join(itertools.chain.from_iterable(paragraphs))))
    letters = [
        letter for letter, count in counts.items() if is_word(letter) and count >= RAREST_LETTER * counts.total()
    ]
    characters = MARKS + JOINERS + "".join(sorted(letters))
    if len(characters) > MOST_SYMBOLS:
        room = MOST_SYMBOLS - len(MARKS + JOINERS)
        raise CorpusError(f"The corpus uses {len(letters)} letters, and a model has room for {room}.", field="corpus")
    return characters


def words(paragraphs: Paragraphs, characters: str, is_english: bool) -> list[str]:
    """Sorted and folded. A word that nearly always has a full stop, such as "mr", keeps it, and so ends no sentence."""
    counts: Counter[str] = Counter()
    stopped: Counter[str] = Counter()
    for paragraph in paragraphs:
        for word, following in itertools.pairwise(fold(" ".join(paragraph)).split()):
            if word[0].isalpha():
                counts[word] += 1
                stopped[word] += following == "."
    fewest = 2 if sum(count > 1 for count in counts.values()) >= ENOUGH_WORDS else 1
    letters = set(characters)
    everything, usable = counts.total(), []
    for word, count in counts.most_common():
        # Elsewhere many a short verb or particle ends most of its sentences.
        is_short_form = is_english or (word.isascii() and not set(word) & set("aeiouy"))
        abbreviation = is_short_form and count >= 5 and len(word) <= 4 and stopped[word] > 0.6 * count
        rarest = RAREST_SHORT_WORD.get(2 if abbreviation else len(word), 0) * everything
        spellable = len(word) <= LONGEST_WORD and letters.issuperset(word) and words_and_marks(word) == [word]
        if count >= max(fewest, rarest) and spellable and not is_indecent(word, is_english):
            usable.append(word + "." * abbreviation)
    if len(usable) < FEWEST_WORDS:
        raise CorpusError(f"The corpus has only {len(usable)} different words. Give it more prose.", field="corpus")
    sizes = itertools.accumulate(len(word.encode()) + 1 for word in usable)
    return sorted(word for word, size in zip(usable, sizes, strict=True) if size <= MOST_WORD_BYTES)
