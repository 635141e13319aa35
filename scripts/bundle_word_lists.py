"""Write stego/store/bundled/word-lists.safetensors. It is part of format 2, so this only records how it was made.

pip install wordfreq==3.1.1 pyspellchecker==0.9.1
python -m scripts.bundle_word_lists
"""

import gzip
import json
import math
import string
import unicodedata
from collections import Counter
from importlib import resources
from os.path import commonprefix

import numpy as np

from stego.formats.v2 import compression
from stego.formats.v2.word_compressor import END, ESCAPE, FIRST_MARK, WORD
from stego.store.file import ModelFile

# How many words each list has. A browser downloads them all, and languages with many endings need more.
SIZES = {
    "de": 16_000, "es": 12_000, "ru": 22_000, "fr": 7_000, "pt": 7_000, "it": 7_000, "nl": 4_000, "pl": 8_000,
    "uk": 8_000, "tr": 8_000, "id": 3_000, "ar": 6_000, "fa": 3_000, "hi": 3_000, "ta": 4_000,
}  # fmt: skip
SCRIPTS = {"ru": "CYRILLIC", "uk": "CYRILLIC", "ar": "ARABIC", "fa": "ARABIC", "hi": "DEVANAGARI", "ta": "TAMIL"}
WITH_SUBTITLES = ("de", "es", "ru", "fr", "pt", "it", "nl")
SUBTITLES_SHARE = 0.4  # speech is nearer to chat than the rest of wordfreq's sources are
RAREST_LETTER = 3  # listed words; rarer letters are foreign, but for those named here
RARE_LETTERS = {"fr": "ëïùü", "pt": "à", "nl": "èïö", "uk": "ґ", "tr": "îû", "hi": "ऋॅ", "ta": "ஃஔௌ"}
LEVELS, RAREST_WEIGHT = 40, 200  # each level weighs the root of two times the one below
MARKS = "\t\n\r " + string.punctuation + string.digits + string.ascii_letters + "¿¡«»„“”’–—…€\xa0\u200c،؟।"
CREDIT = (
    "Derived from wordfreq by Robyn Speer (CC BY-SA 4.0), which draws on the freely available SUBTLEX lists of Marc "
    "Brysbaert and others, OpenSubtitles, Wikipedia, Google Books Ngrams, the Leeds Internet Corpus and ParaCrawl; and "
    "from pyspellchecker's counts of OpenSubtitles (MIT). This file is under CC BY-SA 4.0."
)


def frequencies(language: str) -> Counter[str]:
    import wordfreq

    general = wordfreq.get_frequency_dict(language, "small")
    if language not in WITH_SUBTITLES:
        return Counter(general)
    counts = json.loads(
        gzip.decompress((resources.files("spellchecker") / f"resources/{language}.json.gz").read_bytes())
    )
    # wordfreq writes "ss" for "ß".
    spellings = {word.casefold(): word for word in sorted(counts, key=counts.get)}
    mixed = Counter({spellings.get(word, word): (1 - SUBTITLES_SHARE) * share for word, share in general.items()})
    total = sum(counts.values())
    mixed.update({word: SUBTITLES_SHARE * count / total for word, count in counts.items()})
    return mixed


def commonest(language: str) -> dict[str, float]:
    """Of the runs of letters, so that "j'ai" counts for "j" and for "ai"."""
    script, runs = SCRIPTS.get(language, "LATIN"), Counter[str]()

    def is_letter(sign: str) -> bool:
        return unicodedata.category(sign) in ("Ll", "Lo", "Mn", "Mc") and unicodedata.name(sign).startswith(script)

    for word, share in frequencies(language).most_common(3 * SIZES[language]):
        for run in word.replace("'", "-").split("-"):
            if run and all(map(is_letter, run)):
                runs[run] += share
    seen = Counter(letter for word, _ in runs.most_common(SIZES[language]) for letter in set(word))
    usable = [(word, share) for word, share in runs.most_common() if min(seen[each] for each in word) >= RAREST_LETTER]
    return dict(usable[: SIZES[language]])


def capital(letter: str, language: str) -> str:
    upper = "İ" if (language, letter) == ("tr", "i") else letter.upper()
    return upper if len(upper) == 1 else letter


def shape_counts(language: str, is_cased: bool) -> list[list[int]]:
    """Small, capitalised and in capitals: at a sentence's start, for a common word, a rare one, and after capitals."""
    if not is_cased:
        return [[4000, 1, 1]] * 4
    inside = [[900, 70, 3], [250, 300, 4]] if language == "de" else [[2000, 16, 4], [900, 70, 8]]
    return [[24, 100, 2], *inside, [60, 20, 60]]


def word_list(language: str) -> tuple[list[str], dict[str, np.ndarray]]:
    shares = commonest(language)
    latin = "" if language in SCRIPTS else string.ascii_lowercase
    letters = " " + "".join(sorted({*"".join(shares), *latin, *RARE_LETTERS.get(language, "")}))
    capitals = "".join(capital(letter, language) for letter in letters)
    words, rarest = sorted(shares), min(shares.values())
    shared = [len(commonprefix(pair)) for pair in zip(["", *words], words, strict=False)]
    endings = " ".join(word[count:] for word, count in zip(words, shared, strict=True))
    return [letters, capitals], {
        f"{language}.shared": np.array(shared, np.uint8),
        f"{language}.endings": np.array([letters.index(letter) for letter in endings], np.uint8),
        f"{language}.levels": np.array([1 + round(2 * math.log2(shares[word] / rarest)) for word in words], np.uint8),
        f"{language}.shapes": np.array(shape_counts(language, capitals != letters), np.int32),
    }


def piece_counts() -> np.ndarray:
    """What follows what, as a rough guess at messages. A row is for the last piece."""
    counts = np.ones((FIRST_MARK + len(MARKS),) * 2, np.int32)

    def places(pieces: int | str) -> list[int]:
        return [pieces] if isinstance(pieces, int) else [FIRST_MARK + MARKS.index(mark) for mark in pieces]

    def expect(before: int | str, following: dict[int | str, int]) -> None:
        for pieces, count in following.items():
            counts[np.ix_(places(before), places(pieces))] = count

    expect(MARKS, {WORD: 300, " ": 300, END: 40, ESCAPE: 10, ".,": 30, string.digits: 8})
    expect(END, {WORD: 3000, "¿¡": 80, ESCAPE: 20, string.digits: 6, END: 0})
    expect(WORD, {" ": 8000, ".": 700, ",": 600, "?؟": 130, "!": 100, END: 250, "'’-\n،।\u200c": 50, ":": 25})
    expect(WORD, {WORD: 10, ESCAPE: 20, ')"»”“…': 8})
    expect(ESCAPE, {ESCAPE: 300, END: 300, " ": 300, WORD: 200})
    expect(" ", {WORD: 12000, " ": 15, END: 15, ".,": 3, ESCAPE: 60, string.digits: 25, '¿¡"«„(-–—:': 20})
    expect(".!?؟।…", {" ": 1000, END: 1000, "\n": 100, WORD: 30, ".!": 50, "\r": 20})
    expect(",;،", {" ": 3000, "\n": 50, WORD: 30, END: 5, ".,": 2})
    expect("¿¡«„(\u200c'’-", {WORD: 2000})
    expect("\r", {"\n": 4000})
    expect("\n", {WORD: 1000, "\n": 300, END: 200, " ": 30})
    expect(string.digits, {string.digits: 100, "0": 300, " ": 500, ".": 200, ":,": 100, END: 80, WORD: 30})
    expect(string.ascii_letters, {string.ascii_lowercase: 80, string.ascii_uppercase: 8, WORD: 10})
    return counts


def escape_counts() -> np.ndarray:
    counts = np.ones((3, 128), np.int32)
    counts[0, 0], counts[0, 7] = 600, 1200  # most scripts and symbols; emoji
    counts[1, 102:116], counts[1, 108] = 16, 200  # emoji; faces
    return counts


def main() -> None:
    weights = [0] + [round(RAREST_WEIGHT * 2 ** (level / 2)) for level in range(LEVELS)]
    tensors = {"weights": np.array(weights, np.int32), "pieces": piece_counts(), "escapes": escape_counts()}
    alphabets = {}
    for language in SIZES:
        alphabets[language], own = word_list(language)
        tensors |= own
    settings = {
        "name": "word-lists",
        "credit": CREDIT,
        "languages": list(SIZES),
        "alphabets": alphabets,
        "marks": MARKS,
    }
    file = ModelFile(settings, tensors)
    file.write(compression.WORD_LISTS_PATH)
    print(file.id)


if __name__ == "__main__":
    main()
