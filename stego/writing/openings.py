"""A first sentence that follows an opening, a start string, a topic or a message. It carries nothing."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from stego.errors import InputError
from stego.formats.v2 import text
from stego.formats.v2.bits import STREAM_BYTES
from stego.methods.base import Coding, Context, Lane, unfinished
from stego.methods.decency import is_indecent
from stego.methods.orthography import OPENING_MARKS
from stego.options import Options
from stego.randomness import rng
from stego.writing.growing import Cover, Writer

TRIES = 12
ECHO_LANES = 32  # sentences to choose from, where the model cannot understand a message and only echoes its words
ECHOED_WORD = 4  # letters; shorter words say nothing of the subject
ECHOED_SENTENCES = 3


def has_opening(options: Options) -> bool:
    return bool(options.opening or options.topic or options.reply_to or options.pool is not None)


def as_typed(own: str) -> str:
    """On one line, with the sender's own characters."""
    return " ".join("".join(sign for sign in own if sign.isspace() or _is_storable(sign)).split())


def as_sentence(own: str) -> str:
    """With a stop, without which it would run into the next sentence. That goes before any closing emoji."""
    own = as_typed(own)
    if not unfinished(own):
        return own
    end = max(at for at, sign in enumerate(own) if any(text.sentences(sign))) + 1
    end += len(own[end:]) - len(own[end:].lstrip(")]\"'”’»%"))
    return own[:end] + "." + own[end:].lstrip(text.PAUSES)


def first_sentences(writer: Writer, options: Options, count: int, longest: int) -> list[Cover]:
    """Up to `count` covers of one sentence each."""
    if options.opening or options.pool is None or options.topic or options.reply_to:
        starts, is_pooled = [as_typed(options.opening or "")] * count, False
    else:
        starts, is_pooled = draw_starts(options.pool, count), True
    covers = {}
    for start in starts:
        if start:
            writer.model.check_start(start)
        if (sentence := _continued(writer, start, options, longest)) and sentence not in covers:
            covers[sentence] = replace(writer.given(writer.blank(), sentence), start=start if is_pooled else None)
    if not covers:
        field = "opening" if options.opening else "pool" if is_pooled else "topic" if options.topic else "reply_to"
        raise InputError("The model found no way to go on from this that is short and harmless enough.", field=field)
    return list(covers.values())


def draw_starts(pool: Mapping[str, float], count: int) -> list[str]:
    """Start strings drawn by priority. None repeats unless the pool is too small."""
    usable = [start for start, priority in pool.items() if priority > 0]
    if not usable:
        raise InputError("The pool has no start string in use. Add or enable one.", field="pool")
    priorities = np.array([pool[start] for start in usable])
    waits = np.random.default_rng(rng.getrandbits(128)).exponential(size=len(usable)) / priorities
    drawn = [usable[index] for index in waits.argsort()[:count]]
    return [drawn[index % len(drawn)] for index in range(count)]


def _continued(writer: Writer, start: str, options: Options, longest: int) -> str | None:
    """The start, made into whole sentences."""
    words = unfinished(start) if start else ""
    if start and not words:
        return start if len(start) <= longest else None
    for _ in range(TRIES):
        for rest in _endings(writer, start, words, options):
            shown = writer.model.display(rest, continues=bool(words))
            shown = shown[:-1] + _closing_mark(start, shown[-1]) if words else shown
            whole = f"{_capitalised(start)}{' ' * shown[0].isalnum()}{shown}".lstrip()
            is_plain = text.is_spelling(f"a {rest}" if rest[0].isalnum() else f"a{rest}")
            if is_plain and len(whole) <= longest and not is_indecent(rest, writer.model.is_english):
                return whole
    return None


def _endings(writer: Writer, start: str, words: str, options: Options) -> list[str]:
    """Ways to end the first sentence, the best first."""
    engine = writer.engine
    if options.optimal and words:
        return [next(engine.likeliest_sentences(words))]
    if options.reply_to or options.topic:
        answer = engine.answer(words, options.reply_to, options.topic)
        if answer is not None:
            return [answer] if answer else []
    context = _after(writer, f"{options.reply_to or ''}\n.\n{start}", bool(words))
    lanes = [Lane(context, rng.randbytes(STREAM_BYTES), words) for _ in range(ECHO_LANES if options.reply_to else 1)]
    written = [new for new in engine.write(lanes, Coding()) if new]
    subject = _subject(options.reply_to or "")
    written.sort(key=lambda new: (-len(subject & _subject(new.spelling)), new.demerit + len(new.spelling) / 10))
    return [new.spelling for new in written]


def _after(writer: Writer, earlier: str, is_unfinished: bool) -> Context:
    """The context after the last few whole sentences."""
    context = writer.engine.fresh
    for sentence in list(text.sentences(earlier))[: -1 if is_unfinished else None][-ECHOED_SENTENCES:]:
        context = writer.engine.read(context, sentence.spelling, []).context
    return context


def _subject(message: str) -> set[str]:
    words = text.WORD.findall(text.simplified(text.tidy(message)).casefold())
    return {word for word in words if len(word) >= ECHOED_WORD}


def _closing_mark(start: str, stop: str) -> str:
    """Spanish opens a question or an exclamation with a mark, which decides how it ends."""
    closing = {opening: mark for mark, opening in OPENING_MARKS.items()}
    marks = [sign for sign in start if sign in closing or sign in text.STOPS]
    return closing.get(marks[-1], stop) if marks else stop


def _capitalised(start: str) -> str:
    return start[:1].upper() + start[1:] if start.islower() else start


def _is_storable(sign: str) -> bool:
    """Control characters and lone surrogates survive no chat app, and no database."""
    return not (sign < " " or "\x7f" <= sign <= "\x9f" or "\ud800" <= sign <= "\udfff")
