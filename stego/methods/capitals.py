"""Capitals for display. CLLS and STBS write folded words, so none of this carries a bit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from stego.formats.v1.text import PAUSES, fold, spell, tokens


def learn(paragraphs: Iterable[Sequence[str]]) -> list[str]:
    """From words and marks as a corpus wrote them, the forms that `Capitals` needs."""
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


class Capitals:
    def __init__(self, forms: Iterable[str]) -> None:
        self._forms = {fold(form): form for form in forms}

    def restore(self, words: Iterable[str], continues: bool = False) -> str:
        """Folded words and marks as a sentence, or as the rest of one."""
        return spell(self._display(word, at == 0 and not continues) for at, word in enumerate(words))

    def _display(self, word: str, capital: bool) -> str:
        form = self._forms.get(word, word)
        if capital:
            form = form[0].upper() + form[1:]
        # A few letters, such as the dotless i, do not fold back to themselves.
        return form if form.isascii() and word.isascii() or fold("".join(tokens(form))) == word else word
