"""Which words of a corpus have capitals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from stego.formats.v2.text import PAUSES, fold


def learn(paragraphs: Iterable[Sequence[str]]) -> list[str]:
    """From words and marks as a corpus wrote them, the usual forms that are not folded ones."""
    within: defaultdict[str, Counter[str]] = defaultdict(Counter)
    opening: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for paragraph in paragraphs:
        for last, word in zip([".", *paragraph], paragraph, strict=False):
            folded = fold(word)
            if word.isupper() and len(word) > 1:
                continue  # emphasis or a heading
            (within if last[0].isalnum() or last in PAUSES else opening)[folded][word] += 1
    # A word that only ever follows a full stop or a quote, several times over, is a name after "Mr." or the like.
    seen = {word: forms for word, forms in opening.items() if forms.total() > 5} | within
    usual = (forms.most_common(1)[0][0] for forms in seen.values())
    forms = {form for form in usual if form != fold(form) and (form[0].isupper() or form.islower())}
    return sorted(forms)
