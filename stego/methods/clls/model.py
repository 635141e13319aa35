"""A CLLS model: writing candidates, choosing one, and guessing how to read a paste."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stego import limits
from stego.backends import devices
from stego.envelope import Keys
from stego.formats import coder
from stego.methods import selection
from stego.methods.base import Draft, Guess, Likeness, Model, Options, too_long
from stego.methods.clls import grammar, lstm
from stego.methods.clls.batch import BackEnd, Batch
from stego.methods.clls.compressor import CharacterCompressor
from stego.methods.clls.on_cpu import CpuBackEnd
from stego.methods.clls.reading import FEWEST_CHARACTERS, Passage
from stego.methods.clls.step import EXP_ENTRIES, EXP_PEAK, Tables
from stego.methods.clls.telltales import Telltales
from stego.progress import Reporter
from stego.randomness import chance
from stego.results import Candidate
from stego.store.file import ModelFile, invalid
from stego.text import canonical, openings
from stego.text.capitals import Capitals
from stego.text.damage import Finding, describe
from stego.text.paste import FEWEST_WORDS, UNLIKELY, Begin, Paste, opening_key, placings

MOST_WORD_BYTES = 600_000
SHOWN_CANDIDATES = 3
SHOWN_CHARACTERS = 400
SAMPLE_BYTES = 32
DIAGNOSED_BEGINS = 4
CONVINCING_TOKENS = 100


class CllsModel(Model):
    method = "clls"
    keywords = frozenset({"candidates", "bits", "opening", "pool"})

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        characters, self._second_forms = file.setting("alphabet", str), file.setting("second_forms", str)
        letters = characters.removeprefix(grammar.MARKS)
        if not (
            len(grammar.MARKS) + len(letters) == len(set(characters)) == len(self._second_forms) <= lstm.MOST_SYMBOLS
            and re.fullmatch(r"(?:[^\W_]|['-])+", letters)
            and self._second_forms[1:].isprintable()
        ):
            raise invalid("alphabet")
        self.alphabet = grammar.Alphabet(characters)
        self.words = file.lines("words")
        word = rf"[{re.escape(letters)}]+\.?"
        if len(file.tensors["words"]) > MOST_WORD_BYTES or not re.fullmatch(
            rf"(?:{word}\n)++", "\n".join(self.words) + "\n"
        ):
            raise invalid("list 'words'")
        self.word_counts = file.tensor("word_counts", np.int32, (3,), 1, limits.OPENING_WORDS).tolist()
        if max(self.word_counts) != limits.OPENING_WORDS:
            raise invalid("tensor 'word_counts'")
        self._capitals = Capitals(file.lines("capitals"))
        self._telltales = Telltales(file)
        self._net = lstm.load(file, len(characters))
        self._exp = file.tensor("exp", np.int64, (EXP_ENTRIES,), 1, EXP_PEAK)
        self._back_ends: dict[str, BackEnd] = {}

    @cached_property
    def tables(self) -> Tables:
        return Tables(self._net, grammar.build(self.alphabet, self.words), self._exp)

    @cached_property
    def compressor(self) -> CharacterCompressor:
        return CharacterCompressor(self.id, self._net, self._exp, self.alphabet, self._second_forms)

    def back_end(self, device: str) -> BackEnd:
        if device == devices.CPU:
            return CpuBackEnd(self.tables)
        if device not in self._back_ends:
            from stego.methods.clls.on_torch import TorchBackEnd

            self._back_ends[device] = TorchBackEnd(self.tables, device)
        return self._back_ends[device]

    def check_start(self, text: str) -> None:
        self.prefix(text)

    def sample(self) -> str:
        return self.cover(chance.randbytes(SAMPLE_BYTES), Options(candidates=1), Reporter()).text

    def write(self, keys: Keys, sealed: bytes, options: Options, report: Reporter) -> Draft:
        return self.cover(keys.salt + sealed, options, report)

    def cover(self, payload: bytes, options: Options, report: Reporter) -> Draft:
        """The best of the candidates that carry these bytes."""
        count = selection.candidate_count(options.candidates, len(payload))
        drawn = (
            [options.opening] * count if options.opening else selection.draw_starts(options.pool, self.starts, count)
        )
        back_end = self.back_end(options.device)
        # Candidates that share a start would be one text, unless some sampled words set them apart.
        prefixes = self._continued(
            [self.prefix(start) for start in drawn], back_end, options.opening is not None and count > 1
        )
        batch, candidates = self.race(back_end, prefixes, payload, options.bits or 0, report)
        candidates = self._shortlist(batch, candidates)
        winner = selection.winner(candidates)
        text = openings.with_start(drawn[winner], self._display(batch.text(winner)))
        return Draft(text, candidates, winner, None if options.opening else drawn[winner])

    def race(
        self, back_end: BackEnd, prefixes: Sequence[str], payload: bytes, bits: int, report: Reporter
    ) -> tuple[Batch, tuple[Candidate, ...]]:
        """Grow a candidate from each prefix until enough have finished."""
        batch = Batch(back_end, self.alphabet, prefixes, coder.payload_stream(payload), bits)
        quorum = selection.quorum(len(prefixes))
        while batch.lanes.complete.sum() < quorum:
            if batch.characters > min(limits.COVER_BYTES, 2000 + 200 * len(payload)):
                raise too_long()
            batch.grow()
            report("Writing candidates", batch.fraction(), lambda: self._leaders(batch))
        return batch, batch.candidates(quorum)

    def _shortlist(self, batch: Batch, candidates: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
        """The lowest perplexity alone would favour short, common words, which a classifier notices."""
        finished = [lane for lane, candidate in enumerate(candidates) if candidate.shortlisted]
        finished.sort(key=lambda lane: self._telltales.suspicion(batch.text(lane)))
        kept = finished[: -(-len(finished) // 2)]
        return tuple(replace(candidate, shortlisted=lane in kept) for lane, candidate in enumerate(candidates))

    def prefix(self, start: str) -> str:
        """What the LSTM reads of a start string. Raises InputError if a cover cannot begin with it."""
        plain = canonical.canonical(start) + " "
        if strangers := sorted(set(canonical.fold(openings.as_typed(start))) - set(self.alphabet.characters)):
            listed = ", ".join(map(repr, strangers[:5]))
            raise openings.refusal(f"The model cannot spell {listed}. Use letters and simple punctuation.")
        openings.check(start)
        return plain

    def _continued(self, prefixes: Sequence[str], back_end: BackEnd, vary: bool) -> list[str]:
        """Each prefix, with sampled words up to the next of the counts that a reveal tries."""
        most = max(self.word_counts)
        wanted = [min(c for c in self.word_counts if c >= min(p.count(" ") + vary, most)) for p in prefixes]
        texts = list(prefixes)
        if all(text.count(" ") == count for text, count in zip(texts, wanted, strict=True)):
            return texts
        batch = Batch(back_end, self.alphabet, prefixes, coder.payload_stream(chance.randbytes(2048)), apart=True)
        while any(text.count(" ") < count for text, count in zip(texts, wanted, strict=True)) or batch.characters < max(
            map(len, prefixes)
        ):
            batch.grow()
            texts = [batch.text(lane) for lane in range(len(texts))]
        return [" ".join(text.split(" ")[:count]) + " " for text, count in zip(texts, wanted, strict=True)]

    def _display(self, text: str) -> str:
        return self._capitals.restore(canonical.words(canonical.tokens(text)))

    def _leaders(self, batch: Batch) -> list[str]:
        leaders = np.argsort(-batch.lanes.position, kind="stable")[:SHOWN_CANDIDATES]
        return [self._display(batch.text(lane, SHOWN_CHARACTERS)) for lane in sorted(leaders)]

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def _familiar(self) -> frozenset[str]:
        return frozenset(opening_key(canonical.tokens(canonical.fold(start))) for start in self.starts)

    def _begins(self, paste: Paste) -> list[Begin]:
        return paste.begins(self._known.__contains__, self._familiar)

    def _passage(self, begin: Begin, device: str) -> Passage:
        return Passage(begin, self.tables, self.alphabet, self.back_end(device).reader())

    def likeness(self, paste: Paste) -> Likeness:
        """Parts of any English fit, and each guess there would cost a key derivation."""
        for begin in self._begins(paste)[:DIAGNOSED_BEGINS]:
            length = begin.reading.paragraph_end(begin.index) - begin.index
            if begin.doubt < UNLIKELY / 2 and self._fitted(begin) >= max(min(length, CONVINCING_TOKENS), FEWEST_WORDS):
                return Likeness.STRONG if begin.familiar else Likeness.SOME
        return Likeness.NONE

    def guesses(self, paste: Paste, options: Options, report: Reporter) -> Iterator[Guess]:
        passages: dict[Begin, Passage] = {}
        for begin, words in placings(self._begins(paste), self.word_counts):
            if begin not in passages:
                passages[begin] = self._passage(begin, options.device)
            yield from passages[begin].guesses(words, lambda at: report("Reading the text", at / len(paste.raw)))

    def diagnose(self, paste: Paste, options: Options) -> Finding | None:
        """Speaks of the likeliest begin that fits beyond its first words, or else of the likeliest."""
        fits = [(begin, self._fitted(begin)) for begin in self._begins(paste)[:DIAGNOSED_BEGINS]]
        if not fits:
            return None
        begin, fitted = next((fit for fit in fits if fit[1] > 2 * min(self.word_counts)), fits[0])
        return Finding(fitted, describe(begin, fitted, "the passphrase"))

    def _fitted(self, begin: Begin) -> int:
        """Tokens from the begin on that the model could have written."""
        passage = self._passage(begin, devices.CPU)
        strangers = np.flatnonzero(self.alphabet.encode(passage.text) == grammar.NONE)
        end = 0
        for words in sorted(self.word_counts)[: 1 if begin.familiar else None]:
            if (skip := passage.skip(words)) is None:
                end = end or int(strangers[0] if len(strangers) else len(passage.text))
                break
            # Any text fits up to a long opening's end, so that counts only if a payload can follow.
            if (fit := passage.fit(skip, math.inf)) >= 2 * FEWEST_CHARACTERS or not end:
                end = max(end, skip + fit)
        whole = end == len(passage.text) or not passage.text[end - 1 : end].isalnum()
        return len(canonical.tokens(passage.text[:end])) - (not whole and end > 0)
