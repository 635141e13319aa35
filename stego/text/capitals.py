"""Capitals for display. CLLS and STBS write folded words, so none of this carries a bit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from stego.text.canonical import PAUSES, TERMINATORS, fold, spell, tokens

RUN_ON = '"'  # marks a form that stays small after a quoted question or cry: "Who?" said he.


def learn(paragraphs: Iterable[Sequence[str]]) -> list[str]:
    """From words and marks as a corpus wrote them, the forms that `Capitals` needs."""
    within: defaultdict[str, Counter[str]] = defaultdict(Counter)
    opening: defaultdict[str, Counter[str]] = defaultdict(Counter)
    run_ons: Counter[str] = Counter()
    for paragraph in paragraphs:
        for second_last, last, word in zip(["."] * 2 + list(paragraph), [".", *paragraph], paragraph, strict=False):
            folded = fold(word)
            if word.isupper() and len(word) > 1:
                continue  # emphasis or a heading
            (within if last[0].isalnum() or last in PAUSES else opening)[folded][word] += 1
            if last == '"' and second_last in "!?":
                run_ons[folded] += 1 if word.islower() else -1
    # A word that only ever follows a full stop or a quote, several times over, is a name after "Mr." or the like.
    seen = {word: forms for word, forms in opening.items() if forms.total() > 5} | within
    usual = (forms.most_common(1)[0][0] for forms in seen.values())
    forms = {form for form in usual if form != fold(form) and (form[0].isupper() or form.islower())}
    return sorted(forms) + sorted(RUN_ON + word for word, balance in run_ons.items() if balance > 0)


class Capitals:
    def __init__(self, forms: Iterable[str]) -> None:
        self._forms = {fold(form): form for form in forms}

    def restore(self, words: Iterable[str]) -> str:
        """Folded words and marks as prose."""
        shown: list[str] = []
        capital, quoted, has_spoken = True, False, False
        for word in words:
            if word[0].isalnum():
                runs_on = not quoted and shown[-2:] in (["!", '"'], ["?", '"']) and RUN_ON + word in self._forms
                word = self._display(word, capital and not runs_on)
                has_spoken &= quoted or runs_on or not capital
                capital = False
            elif word == '"':
                quoted = not quoted
                capital |= quoted and not has_spoken and bool(shown) and shown[-1] in ",:"
                has_spoken = True
            else:
                capital |= word in TERMINATORS
            shown.append(word)
        return spell(shown)

    def _display(self, word: str, capital: bool) -> str:
        form = self._forms.get(word, word)
        if capital:
            form = form[0].upper() + form[1:]
        # A few letters, such as the dotless i, do not fold back to themselves.
        return form if form.isascii() and word.isascii() or fold("".join(tokens(form))) == word else word
