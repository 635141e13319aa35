"""Finds words whatever their case and accents, with patterns that SQLite and PostgreSQL read alike."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

from django.db.models import Func, IntegerField, Q
from django.db.models.functions import Length
from django.db.models.lookups import GreaterThan

# These bound the size of the query.
MAX_TERMS = 12
MAX_WORDS_IN_TERM = 4
MAX_WORD_LENGTH = 40

_ACCENT = "[\u0300-\u036f]"
# Unicode does not split these into a letter and an accent.
_OTHER_FORMS = str.maketrans("øłđħıς", "oldhiσ")
# The Latin, Greek and Cyrillic letters come before this code point.
_END_OF_ALPHABETS = 0x2000


class ByteLength(Func):
    function = "OCTET_LENGTH"
    output_field = IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="LENGTH(CAST(%(expressions)s AS BLOB))", **context)


def condition(search: str) -> Q:
    """Every term must be the model's whole name, or have all its words in the label, cover or serial."""
    terms = search.replace("\0", " ").split()
    # Punctuation is left out, so that a pasted piece of a cover is found whatever became of its quotes and dashes.
    worded = [term for term in terms if re.search(r"\w", term)]
    found = Q()
    for term in (worded or terms)[:MAX_TERMS]:
        plain = _fold(term)
        words = re.findall(r"\w+", plain) or [plain]
        in_text = Q(*map(_has_word, words[:MAX_WORDS_IN_TERM]))
        found &= in_text | Q(model_name__iexact=term)
    return found


def _has_word(word: str) -> Q:
    word = word[:MAX_WORD_LENGTH]
    pattern = f"{_ACCENT}*".join(_spellings().get(letter, re.escape(letter)) for letter in word)
    found = Q(serial__icontains=word)
    for field in ("label", "cover"):
        # On SQLite a pattern is several times slower than LIKE, and text in ASCII has no need of it.
        beyond_ascii = GreaterThan(ByteLength(field), Length(field))
        found |= Q((f"{field}__icontains", word)) | Q(beyond_ascii, (f"{field}__regex", pattern))
    return found


def _fold(text: str) -> str:
    bare = re.sub(_ACCENT, "", unicodedata.normalize("NFD", text))
    # Composing again restores Hangul and kana, which were split as well.
    return unicodedata.normalize("NFC", bare).lower().translate(_OTHER_FORMS)


@cache
def _spellings() -> dict[str, str]:
    """For each plain letter, a character class of its forms: "e" gives "[EeÈÉÊËèéêë…]"."""
    forms: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(_END_OF_ALPHABETS))):
        forms[_fold(letter)] += letter
    return {plain: f"[{letters}]" for plain, letters in forms.items()}
