"""A converted model writes the language of its prompt. This finds that language's letters and marks."""

import re
from collections import Counter
from typing import Any
from unicodedata import ucd_3_2_0

import numpy as np

from stego.errors import InputError, LimitError
from stego.formats.v2 import prompts, text
from stego.methods.llm.alphabet import APOSTROPHE, ScriptAlphabet, is_capital, whole_characters
from stego.methods.llm.conversion import recipe, vocabulary
from stego.methods.llm.prose import TokenKind
from stego.methods.llm.tokeniser import Tokeniser
from stego.methods.orthography import OPENING_MARKS
from stego.store.file import ModelFile, from_lines

# By the first word of their letters' names. A cover is read word by word, and these put no spaces between words.
UNSPACED = {
    "CJK": "Chinese or Japanese",
    "HIRAGANA": "Chinese or Japanese",
    "KATAKANA": "Chinese or Japanese",
    "THAI": "Thai",
    "LAO": "Lao",
    "KHMER": "Khmer",
    "MYANMAR": "Burmese",
    "TIBETAN": "Tibetan",
}
LEAST_SCRIPT_SHARE = 0.2  # of the prompt's letters, so that a name or two in another script does not count
ENGLISH_WORDS = {"the", "and", "you", "that", "with", "it", "this", "have"}
LEAST_ENGLISH_SHARE = 0.05  # of the prompt's words
LEAST_BARE_SPACE_SHARE = 0.05  # likewise
COSTLY_WORD = 4  # tokens, on average. Sentences of the usual length would then come near SENTENCE_TOKENS


class Language:
    def __init__(self, prompt: str) -> None:
        prompt = "\n".join(line.rstrip() for line in text.tidy(prompt).splitlines()).strip()
        self._scripts = _scripts(prompt)
        self._marks = _own_marks(prompt)
        self._opening_marks = {closing: opening for closing, opening in OPENING_MARKS.items() if opening in prompt}
        # The model reads and writes plain marks, each attached to its word. Only the finished cover has the others.
        plain = {ord(own): mark for mark, own in self._marks.items()} | dict.fromkeys(map(ord, OPENING_MARKS.values()))
        self.prompt = re.sub(" (?=[?!:;])", "", prompt.translate(str.maketrans(plain)))
        self._words = text.WORD.findall(text.simplified(self.prompt))

    @property
    def is_english(self) -> bool:
        common = sum(word.lower() in ENGLISH_WORDS for word in self._words)
        return self._scripts == {"LATIN"} and common >= LEAST_ENGLISH_SHARE * len(self._words)

    def rules(self, tokeniser: Tokeniser) -> ModelFile:
        """The settings and tensors that hold a model to this language."""
        if (length := len(tokeniser.encode(self.prompt.encode()))) > prompts.PROMPT_TOKENS:
            advice = f"and may have {prompts.PROMPT_TOKENS}. Shorten it"
            raise LimitError(f"The prompt is {length:,} of this model's tokens, {advice}.", field="prompt")
        settings: dict[str, Any] = {"prompt": self.prompt, "brevity_penalty": prompts.BREVITY_PENALTY}
        if self.is_english:
            tensors = {"kinds": vocabulary.english_kinds(tokeniser), "unwanted_pairs": recipe.unwanted_pairs(tokeniser)}
            return ModelFile(settings, tensors)
        words = [tokeniser.encode(f" {word}".encode()) for word in self._words if not word.isdigit()]
        if sum(map(len, words)) >= COSTLY_WORD * len(words):
            settings["brevity_penalty"] = 0
        # Elsewhere a space by itself comes before a number, and no word that follows it would make sense.
        bare_spaces = sum(tokeniser.decode(tokens[:1]) == b" " for tokens in words)
        letters = self._letters()
        tensors = {
            "kinds": _kinds(
                tokeniser, ScriptAlphabet(letters, tokeniser), bare_spaces >= LEAST_BARE_SPACE_SHARE * len(words)
            ),
            "unwanted_pairs": np.zeros((0, 2), np.int32),
            "alphabet": from_lines([letters]),
        }
        return ModelFile(settings | {"marks": self._marks, "opening_marks": self._opening_marks}, tensors)

    def _letters(self) -> str:
        """All of the prompt's scripts, and the loose accents and apostrophes that its words have."""
        signs = (sign for sign in map(chr, range(0x10000)) if _is_letter(sign) and _script(sign) in self._scripts)
        letters = {sign for sign in signs if text.is_word(sign)}
        letters |= {sign for sign in "".join(self._words) if sign == APOSTROPHE or _script(sign) == "COMBINING"}
        return "".join(sorted(letters))


def _is_letter(sign: str) -> bool:
    return ucd_3_2_0.category(sign)[0] in "LM"


def _script(sign: str) -> str:
    return ucd_3_2_0.name(sign, "").partition(" ")[0]


def _scripts(prompt: str) -> set[str]:
    counts = Counter(_script(sign) for sign in prompt if _is_letter(sign))
    least = LEAST_SCRIPT_SHARE * counts.total()
    unspaced = Counter({script: count for script, count in counts.items() if script in UNSPACED})
    if unspaced and unspaced.total() >= least:
        [(script, _)] = unspaced.most_common(1)
        raise InputError(
            f"A cover cannot be in {UNSPACED[script]}: it needs a language that puts spaces between words. "
            "Write the prompt in another. The secret itself may be in any language.",
            field="prompt",
            code="unsupported_language",
        )
    if not (scripts := {script for script, count in counts.items() if count >= least}):
        raise InputError("The prompt needs words, in the one language that covers should be in.", field="prompt")
    return scripts


def _own_marks(prompt: str) -> dict[str, str]:
    """For each plain mark, the one that the prompt more often has in its place, such as the danda for a full stop."""
    commonest: dict[str, str] = {}
    for sign, _ in Counter(prompt).most_common():
        if (mark := text.simplified(sign)) in text.STOPS + ",":
            commonest.setdefault(mark, sign)
    return {mark: sign for mark, sign in commonest.items() if sign != mark}


def _kinds(tokeniser: Tokeniser, alphabet: ScriptAlphabet, has_bare_spaces: bool) -> np.ndarray:
    def kind(token: int, piece: bytes) -> TokenKind:
        if piece in (b",", b".", b"!", b"?") and tokeniser.is_canonical([token]):
            return TokenKind.COMMA if piece == b"," else TokenKind.STOP
        if not piece.startswith(b" "):
            return TokenKind.TAIL if alphabet.may_hold(piece) else TokenKind.NEVER
        if not alphabet.fits((token,)) or (piece == b" " and not has_bare_spaces):
            return TokenKind.NEVER
        first = whole_characters(piece)[0][1:2]
        if first and is_capital(first):
            return TokenKind.CAPITAL
        return TokenKind.SMALL if first and _has_capital(first) else TokenKind.CASELESS

    return np.array([kind(token, piece) for token, piece in enumerate(tokeniser.pieces)], np.uint8)


def _has_capital(letter: str) -> bool:
    return ucd_3_2_0.category(letter) == "Ll"
