"""Slips that fingers, autocorrect and scanners make, each at a random place of a text."""

import re

KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
AUTOCORRECTED = {
    "to": "too", "the": "they", "it's": "its", "we're": "were", "I'll": "ill", "you": "your", "of": "if", "in": "on",
    "is": "us", "so": "do", "and": "an", "for": "fir", "then": "than", "there": "their", "you're": "your", "my": "me",
    "go": "to", "get": "got", "was": "way", "it": "if", "not": "now", "but": "bit", "out": "our", "that": "than",
}  # fmt: skip
SCANNED = {"m": "rn", "d": "cl", "l": "1", "I": "l", "o": "0", "w": "vv"}


def _one_of(pattern, replace):
    """A slip that changes one match of the pattern. It leaves a text without any as it is."""

    def slip(text, rng):
        if not (matches := list(re.finditer(pattern, text))):
            return text
        match = rng.choice(matches)
        return text[: match.start()] + replace(match[0], rng) + text[match.end() :]

    return slip


def _neighbour(letter, rng):
    at = KEYBOARD.index(letter.lower())
    return rng.choice((KEYBOARD[max(0, at - 1) : at] + KEYBOARD[at + 1 : at + 2]).replace(" ", ""))


SLIPS = {
    "wrong letter": _one_of("[A-Za-z]", _neighbour),
    "missing letter": _one_of("[A-Za-z]", lambda letter, _: ""),
    "doubled letter": _one_of("[A-Za-z]", lambda letter, _: letter + letter.lower()),
    "swapped letters": _one_of(r"([A-Za-z])(?!\1)[a-z]", lambda pair, _: pair[::-1]),
    "autocorrected": _one_of(rf"\b(?:{'|'.join(AUTOCORRECTED)})(?![\w'])", lambda word, _: AUTOCORRECTED[word]),
    "comma added": _one_of("(?<=[a-z]) ", lambda *_: ", "),
    "comma lost": _one_of(",", lambda *_: ""),
    "apostrophe added": _one_of(r"(?<=[a-z]{2})s\b", lambda *_: "'s"),
    "apostrophe lost": _one_of("'", lambda *_: ""),
    "case": _one_of(r"(?<![\w'])[A-Za-z]", lambda letter, _: letter.swapcase()),
    "scanned": _one_of(f"[{''.join(SCANNED)}]", lambda letter, _: SCANNED[letter]),
}


def slipped(text, rng, count=1):
    """The text after so many slips, and their kinds."""
    kinds = []
    while len(kinds) < count:
        kind = rng.choice(list(SLIPS))
        if (changed := SLIPS[kind](text, rng)) != text:
            text = changed
            kinds.append(kind)
    return text, kinds
