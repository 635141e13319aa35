"""A chat's export as a corpus: one person's messages, without what the app put around them."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from stego.corpus import reading
from stego.corpus.reading import Corpus, Source
from stego.errors import CorpusError, SpeakerNeededError
from stego.finding import unwrapping
from stego.finding.unwrapping import Line, stamps
from stego.formats.v2 import text

EVERYONE = "*"
PART_CHARACTERS = 100_000  # unwrapping is made for pastes, so a long export is given to it in parts
FEWEST_MESSAGES = 10  # in a text, for it to be taken for a chat
MESSAGE_SHARE = 0.2  # of a chat's lines open a message, at the least
NAMES_SHOWN = 12

_JSON_START = re.compile(r'\s*+(?:\{\s*+"|\[\s*+\{)')
# WhatsApp puts "edited" and the like, in its user's language, in angle brackets or after a direction mark.
_NOTICE = re.compile(r"^\u200e.*|\u200e?<[^<>]{1,60}>$")
_EMOTICON = re.compile(r"(?<!\S)[:;]-?[()DPp*]++(?!\S)|:[a-z_]{2,40}:")


def read_corpus(sources: Source | Iterable[Source], speaker: str | None = None) -> Corpus:
    """Text files, folders of .txt files, or installed NLTK corpora such as "nltk:gutenberg".

    Of a chat's export it keeps the messages of `speaker`, or with "*" everyone's.
    """
    corpus, speaker = reading.gather(sources), (speaker or "").strip()
    said: defaultdict[str, list[str]] = defaultdict(list)
    prose = []
    for document in corpus.documents:
        lines = _chat_lines(document, is_expected=bool(speaker))
        if not lines:
            prose.append(document)
        for line in lines:
            if message := _sentence(line.text):
                said[" ".join(text.tidy(line.speaker).split())].append(message)
    if said:
        messages = (message for name in _chosen(said, speaker) for message in said[name])
        # A message that repeats is most often the app's, and a model would learn it by heart.
        chat = "\n\n".join(dict.fromkeys(messages))
        # A model is shared, and the name of an export often says whom the chat was with.
        corpus = replace(corpus, name="a chat", documents=(*prose, chat))
    elif speaker:
        raise CorpusError("The corpus is no chat that names its speakers. Leave the speaker out.", field="speaker")
    return reading.checked(corpus)


def _chat_lines(document: str, is_expected: bool) -> list[Line]:
    """Those that someone wrote. There are none if the document is prose, which its first part shows."""
    is_json = _JSON_START.match(document) is not None
    if not (is_json or is_expected or document.count("\n") >= FEWEST_MESSAGES or document.startswith("<")):
        return []
    parts = _json_parts(document) if is_json else _text_parts(document)
    first = next(parts, "")
    lines = unwrapping.lines(first)
    if not is_json and not _is_chat(first, lines, is_expected):
        return []
    return [line for line in chain(lines, *map(unwrapping.lines, parts)) if line.speaker and line.text.strip()]


def _is_chat(part: str, lines: list[Line], is_expected: bool) -> bool:
    opened = sum(line.opens_message for line in lines if line.speaker)
    if not opened or opened < MESSAGE_SHARE * sum(bool(line.text.strip()) for line in lines):
        return False
    # Names without times may as well be a play or an interview, which is prose unless a speaker is asked for.
    rows = part.replace("\xa0", " ").splitlines()
    names = {stamp.name for stamp in stamps.labelled(rows).values()}
    is_transcript = not stamps.timed(rows) and all(line.speaker in names for line in lines if line.opens_message)
    return is_expected or (opened >= FEWEST_MESSAGES and not is_transcript)


def _text_parts(document: str) -> Iterator[str]:
    start = 0
    while start < len(document):
        limit = start + PART_CHARACTERS
        end = limit if limit >= len(document) else document.rfind("\n", start, limit) + 1 or limit
        yield document[start:end]
        start = end


def _json_parts(document: str) -> Iterator[str]:
    try:
        yield from _divided(json.loads(document, strict=False))
    except (ValueError, RecursionError):  # JSON Lines, perhaps
        yield from _text_parts(document)


def _divided(value: Any) -> Iterator[str]:
    written = json.dumps(value, ensure_ascii=False)
    if len(written) <= PART_CHARACTERS:
        yield written
    elif isinstance(value, list) and len(value) > 1:
        step = math.ceil(len(value) * PART_CHARACTERS / len(written) / 2)
        for start in range(0, len(value), step):
            yield from _divided(value[start : start + step])
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _divided(inner)


def _chosen(said: dict[str, list[str]], speaker: str) -> list[str]:
    if speaker == EVERYONE or (not speaker and len(said) == 1):
        return list(said)
    wanted = text.fold(" ".join(text.tidy(speaker).split()))
    if names := [name for name in said if name == speaker] or [name for name in said if text.fold(name) == wanted]:
        return names
    counts = Counter({name: len(lines) for name, lines in said.items() if name.isprintable()}).most_common()
    listed = ", ".join(f"{name} ({count:,})" for name, count in counts[:NAMES_SHOWN])
    problem = "Nobody in the chat has that name." if speaker else "The corpus is a chat."
    error = SpeakerNeededError(f"{problem} Choose whose messages to learn from: {listed}.", field="speaker")
    error.speakers = dict(counts)
    raise error


def _sentence(message: str) -> str:
    """People leave out a message's last stop, and training takes a paragraph without one for a heading."""
    bare = " ".join(_EMOTICON.sub("", _NOTICE.sub("", message.strip())).split())
    sentences = list(text.sentences(bare))
    if not sentences:
        return ""
    return bare if sentences[-1].has_stop else bare.rstrip(text.PAUSES) + "."
