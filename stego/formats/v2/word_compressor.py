"""Compression by word lists, for the languages that the LSTM does not know.

A text is its language and then a row of pieces: words, marks, other characters, and the end. A word is its letters and
the shape of its capitals. The tables for all but the letters learn from the secret as they go.
"""

from collections.abc import Iterator

import numpy as np

from stego.formats import coder
from stego.formats.v2.word_lists import BOUNDARY, WordList
from stego.store.file import ModelFile

END, WORD, ESCAPE, FIRST_MARK = range(4)  # the kinds of piece; END's row is the one for the first piece
SMALL, CAPITALISED, CAPITALS = range(3)  # shapes
SENTENCE, COMMON, RARE, SHOUTING = range(4)  # what predicts a shape
COMMON_LEVEL = 16  # words from this level up are seldom nouns or names
SENTENCE_ENDS = ".!?\n"
LEARNING_STEP = 64
LANGUAGES_TRIED = 2  # neighbours such as Russian and Ukrainian share many words
GROUP_SHIFTS = (14, 7, 0)  # an escaped code point is three groups of seven bits


class _Tables:
    """What has been learnt from the text so far, and where it stands."""

    def __init__(self, file: ModelFile, words: WordList) -> None:
        self._pieces = file.tensors["pieces"].astype(np.int64)
        self._shapes = words.shape_counts.astype(np.int64)
        self.escapes = file.tensors["escapes"].astype(np.int64)
        self._last_piece, self._last_shape, self._starts_sentence = END, SMALL, True

    def pieces(self) -> np.ndarray:
        return self._pieces[self._last_piece]

    def shapes(self, level: int) -> np.ndarray:
        if self._last_shape == CAPITALS:
            return self._shapes[SHOUTING]
        return self._shapes[SENTENCE if self._starts_sentence else COMMON if level >= COMMON_LEVEL else RARE]

    def after_word(self, shape: int) -> None:
        self._last_piece, self._last_shape, self._starts_sentence = WORD, shape, False

    def after_character(self, piece: int, character: str) -> None:
        self._last_piece = piece
        self._starts_sentence |= character in SENTENCE_ENDS


class WordCompressor:
    def __init__(self, file: ModelFile) -> None:
        self._file = file
        self._marks: str = file.settings["marks"]
        self._lists = [WordList(file, language) for language in file.settings["languages"]]
        self._languages = np.ones(len(self._lists), np.int64)

    def compress(self, text: str) -> bytes | None:
        """None for a text that holds no listed word."""
        scores = [_familiarity(words, text) for words in self._lists]
        ranked = sorted(range(len(scores)), key=lambda language: -scores[language])
        likeliest = [language for language in ranked[:LANGUAGES_TRIED] if scores[language]]
        bodies = (coder.compress(np.array(list(self._shares(text, language)))) for language in likeliest)
        return min(bodies, key=len, default=None)

    def decompress(self, body: bytes, limit: int) -> bytes | None:
        """UTF-8, or None if the text does not end within `limit` characters."""
        source = coder.stream(body)

        def learn(counts: np.ndarray) -> int:
            symbol = coder.choose(source, counts)
            counts[symbol] += LEARNING_STEP
            return symbol

        words = self._lists[coder.choose(source, self._languages)]
        tables, text = _Tables(self._file, words), ""
        while len(text) <= limit:
            piece = learn(tables.pieces())
            if piece == END:
                return text.encode()
            if piece == WORD:
                word = b""
                while len(word) <= limit and (symbol := coder.choose(source, words.table(word))) != BOUNDARY:
                    word += bytes([symbol])
                shape = learn(tables.shapes(words.level(word)))
                text += _written(words, word, shape)
                tables.after_word(shape)
                continue
            if piece == ESCAPE:
                point = sum(learn(counts) << shift for counts, shift in zip(tables.escapes, GROUP_SHIFTS, strict=True))
                if 0xD800 <= point <= 0xDFFF or point > 0x10FFFF:
                    return None
                text += chr(point)
            else:
                text += self._marks[piece - FIRST_MARK]
            tables.after_character(piece, text[-1])
        return None

    def _shares(self, text: str, language: int) -> Iterator[tuple[int, int, int]]:
        def learn(counts: np.ndarray, symbol: int) -> tuple[int, int, int]:
            share = coder.share(counts, symbol)
            counts[symbol] += LEARNING_STEP
            return share

        yield coder.share(self._languages, language)
        words = self._lists[language]
        tables, at = _Tables(self._file, words), 0
        while at < len(text):
            if match := words.pattern.match(text, at):
                word = words.encode(match[0])
                shape = [_written(words, word, each) for each in (SMALL, CAPITALISED, CAPITALS)].index(match[0])
                yield learn(tables.pieces(), WORD)
                for length, symbol in enumerate([*word, BOUNDARY]):
                    yield coder.share(words.table(word[:length]), symbol)
                yield learn(tables.shapes(words.level(word)), shape)
                tables.after_word(shape)
                at = match.end()
                continue
            character = text[at]
            piece = FIRST_MARK + self._marks.index(character) if character in self._marks else ESCAPE
            yield learn(tables.pieces(), piece)
            if piece == ESCAPE:
                for counts, shift in zip(tables.escapes, GROUP_SHIFTS, strict=True):
                    yield learn(counts, ord(character) >> shift & 127)
            tables.after_character(piece, character)
            at += 1
        yield learn(tables.pieces(), END)


def _familiarity(words: WordList, text: str) -> int:
    """About how many of the text's characters are in listed words."""
    found = [words.encode(written) for written in words.pattern.findall(text)]
    return sum(len(word) + 1 for word in found if words.level(word))


def _written(words: WordList, word: bytes, shape: int) -> str:
    capitals = {SMALL: 0, CAPITALISED: 1, CAPITALS: len(word)}[shape]
    return "".join((words.capitals if at < capitals else words.letters)[symbol] for at, symbol in enumerate(word))
