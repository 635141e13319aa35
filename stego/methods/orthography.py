"""How a language is written. CLLS and STBS know folded words and plain marks, so none of this carries a bit."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from stego.formats.v1.text import spell
from stego.formats.v2 import text
from stego.store.file import ModelFile, invalid

OPENING_MARKS = {"?": "¿", "!": "¡"}
MARK_SHARE = 0.2  # of a plain mark's uses, from which a corpus is taken to write it in its own way
# Tidying takes out Persian's half space and the joiners of Indian scripts, and splits an Armenian ligature.
_LOST_IN_TIDYING = re.compile("[\u200c\u200dև]")


class Orthography:
    def __init__(self, file: ModelFile, fold: Callable[[str], str]) -> None:
        self._fold = fold
        self._forms = {fold(text.tidy(form)): form for form in file.lines("capitals")}
        habits = file.settings.get("orthography", {})
        if not (isinstance(habits, dict) and _are_marks(marks := habits.get("marks", {}))):
            raise invalid("setting 'orthography'")
        self._marks = str.maketrans(marks)
        self._opens_sentences = bool(habits.get("opening_marks"))
        self._is_turkic = bool(habits.get("dotless_i"))

    def display(self, spelling: str, continues: bool = False) -> str:
        """A folded sentence, or the rest of one, as the corpus would write it."""
        pieces = text.words_and_marks(spelling)
        shown = spell(self._word(piece, at == 0 and not continues) for at, piece in enumerate(pieces))
        if self._opens_sentences and (opening := OPENING_MARKS.get(shown[-1:])):
            # The rest of a first sentence carries nothing, and the sender's words before it have no opening mark.
            shown = shown[:-1] + "." if continues else opening + shown
        return shown.translate(self._marks)

    def _word(self, word: str, capital: bool) -> str:
        form = self._forms.get(word, word)
        if capital:
            form = ("İ" if self._is_turkic and form[0] == "i" else form[0].title()) + form[1:]
        # A receiver must get the same word back, and a few letters do not fold back to themselves.
        return form if self._fold(text.tidy(form)) == word else word


def settings(paragraphs: Iterable[Sequence[str]], is_english: bool) -> dict[str, Any]:
    """What a model's file says of its language, from a corpus's paragraphs. For English that is nothing."""
    habits = {name: value for name, value in _habits(map("".join, paragraphs)).items() if value}
    return ({} if is_english else {"english": False}) | ({"orthography": habits} if habits else {})


def _habits(texts: Iterable[str]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    for each in texts:
        counts.update(each)
    marks = {}
    for plain in text.STOPS + text.PAUSES:
        own = max(
            (sign for sign, read in text.OTHER_MARKS.items() if read == plain), key=counts.__getitem__, default=""
        )
        if counts[own] > MARK_SHARE * (counts[own] + counts[plain]):
            marks[plain] = own
    return {
        "marks": marks,
        "opening_marks": counts["¿"] + counts["¡"] > MARK_SHARE * (counts["?"] + counts["!"]),
        "dotless_i": counts["ı"] > counts["i"] / 20,
    }


def spellings(paragraphs: Iterable[Sequence[str]], documents: Sequence[str], capitals: Iterable[str]) -> list[str]:
    """The forms with capitals, and those of the words that folding or tidying would misspell: "groß", "ışık"."""
    seen = Counter(word for paragraph in paragraphs for word in paragraph)
    is_turkic = _habits(seen)["dotless_i"]
    small: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in seen.items():
        lowered = word.replace("I", "ı") if is_turkic else word
        small[text.fold(word)][lowered.replace("İ", "i").lower()] += count
    forms = {folded: counts.most_common(1)[0][0] for folded, counts in small.items()}
    forms |= {text.fold(form): form for form in capitals}
    for written, count in reversed(_untidied(documents).most_common()):
        tidied = text.tidy(written)
        if forms.get(text.fold(tidied)) == tidied and 2 * count > seen[tidied]:
            forms[text.fold(tidied)] = written
    return sorted(form for folded, form in forms.items() if form != folded)


def _untidied(documents: Sequence[str]) -> Counter[str]:
    words = (word for document in documents if _LOST_IN_TIDYING.search(document) for word in document.split())
    marks = text.STOPS + text.PAUSES + "".join(text.OTHER_MARKS) + '"«»()'
    return Counter(word.strip(marks) for word in words if _LOST_IN_TIDYING.search(word))


def _are_marks(marks: object) -> bool:
    """Whether each is read as the plain mark that it stands for."""
    return isinstance(marks, dict) and all(text.OTHER_MARKS.get(str(own)) == plain for plain, own in marks.items())
