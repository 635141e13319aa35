"""A corpus, from files, folders or NLTK, as paragraphs and sentences."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from stego import extras, limits
from stego.corpus import writing_systems
from stego.corpus.encodings import decode_text
from stego.corpus.gutenberg import without_boilerplate
from stego.errors import CorpusError, InputError, LimitError
from stego.formats.v1.text import tidy
from stego.formats.v2.text import OTHER_STOPS

NLTK_PREFIX = "nltk:"
NLTK_CREDITS = {
    "gutenberg": "Project Gutenberg (public domain), as selected for NLTK",
    "movie_reviews": "Sentiment polarity dataset v2.0 by Bo Pang and Lillian Lee (CC BY 4.0)",
    "abc": "Australian Broadcasting Commission, 2006",
    "inaugural": "US presidential inaugural addresses (public domain)",
    "reuters": "Reuters-21578",
    "state_union": "US State of the Union addresses (public domain)",
    "twitter_samples": "NLTK's sample of tweets",
    "webtext": "NLTK's web text corpus",
}
NOT_PROSE = ("bible", "blake", "milton", "shakespeare", "whitman")  # in Gutenberg
PUNKT_CHARACTERS = 1_000_000  # enough to learn a corpus's abbreviations from
LONGEST_PARAGRAPH = 12  # sentences; a file without blank lines still needs parts to hold out
HELD_OUT_ONE_IN = 20
# Punkt knows only the stops of Latin script.
_AFTER_OTHER_STOP = re.compile(f"(?<=[{''.join(OTHER_STOPS)}]) ")

Source = str | os.PathLike[str]
Paragraph = list[str]  # its sentences


@dataclass(frozen=True)
class Corpus:
    name: str
    credit: str
    documents: tuple[str, ...]

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        extras.require("Reading a corpus", "nltk")
        from nltk.tokenize.punkt import PunktSentenceTokenizer

        blocks = [_one_line(block) for text in self.documents for block in re.split(r"\n\s*\n", text)]
        stride = 1 + sum(map(len, blocks)) // PUNKT_CHARACTERS
        splitter = PunktSentenceTokenizer("\n\n".join(blocks[::stride])[:PUNKT_CHARACTERS])
        split = ([s for part in _AFTER_OTHER_STOP.split(block) for s in splitter.tokenize(part)] for block in blocks)
        return [s[at : at + LONGEST_PARAGRAPH] for s in split for at in range(0, len(s), LONGEST_PARAGRAPH)]

    def split(self) -> tuple[list[Paragraph], list[Paragraph]]:
        """Paragraphs to learn from, and one in twenty to measure on: in runs, as neighbours share their words."""
        run = max(1, min(20, len(self.paragraphs) // (10 * HELD_OUT_ONE_IN)))
        parts: tuple[list[Paragraph], list[Paragraph]] = ([], [])
        for index, paragraph in enumerate(self.paragraphs):
            parts[index // run % HELD_OUT_ONE_IN == 1].append(paragraph)
        return parts


def _one_line(block: str) -> str:
    """Line by line, because one long call into C would hold up every other thread of a server."""
    lines = (writing_systems.with_own_stops(tidy(line)) for line in block.split("\n"))
    return " ".join(word for line in lines for word in line.split())


def gather(sources: Source | Iterable[Source]) -> Corpus:
    """Text files, folders of .txt files, or installed NLTK corpora such as "nltk:gutenberg"."""
    given = [str(source) for source in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    from_nltk = [source.removeprefix(NLTK_PREFIX) for source in given if source.startswith(NLTK_PREFIX)]
    paths = [Path(source) for source in given if not source.startswith(NLTK_PREFIX)]
    name = ", ".join([*from_nltk, *(path.name for path in paths)])[:200]
    try:
        documents = (*(text for name in from_nltk for text in _from_nltk(name)), *_from_files(paths))
    except OSError as error:
        raise CorpusError(
            f"Cannot read the corpus {error.filename or name}: {error.strerror or error}.", field="corpus"
        ) from None
    return Corpus(name, "; ".join(NLTK_CREDITS[name] for name in from_nltk), documents)


def checked(corpus: Corpus) -> Corpus:
    if not any(text.strip() for text in corpus.documents):
        raise CorpusError("The corpus is empty. Give text files, or a folder with .txt files in it.", field="corpus")
    writing_systems.check_spaced(corpus.documents)
    return corpus


def installed_corpora() -> list[str]:
    """The sources for `read_corpus` that NLTK has here."""
    if find_spec("nltk") is None:
        return []
    return [NLTK_PREFIX + name for name in NLTK_CREDITS if _is_installed(name)]


def _is_installed(name: str) -> bool:
    import nltk

    try:
        getattr(nltk.corpus, name).ensure_loaded()
    except (LookupError, OSError):
        return False
    return True


def _from_nltk(name: str) -> list[str]:
    extras.require("Reading a corpus", "nltk")
    import nltk

    if name not in NLTK_CREDITS:
        raise CorpusError(f"The NLTK corpora that can be used are {', '.join(NLTK_CREDITS)}.", field="corpus")
    if not _is_installed(name):
        advice = f"Run 'python -m nltk.downloader {name}', or point NLTK_DATA at it."
        raise CorpusError(f"NLTK's corpus {name} is not installed. {advice}", field="corpus")
    reader = getattr(nltk.corpus, name)
    if name == "twitter_samples":
        return list(reader.strings())
    return [reader.raw(file) for file in reader.fileids() if not (name == "gutenberg" and file.startswith(NOT_PROSE))]


def _from_files(paths: list[Path]) -> Iterator[str]:
    files = [file for path in paths for file in (sorted(path.rglob("*.txt")) if path.is_dir() else [path])]
    if sum(file.stat().st_size for file in files) > limits.CORPUS_BYTES:
        raise LimitError(f"A corpus may have {limits.CORPUS_BYTES // 10**6} MB at most.", field="corpus")
    for file in files:
        try:
            yield "\n".join(without_boilerplate(decode_text(file.read_bytes()).splitlines()))
        except InputError as error:
            raise CorpusError(f"{file.name}: {error}", field="corpus") from None
