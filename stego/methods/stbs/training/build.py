"""Count a corpus into an STBS model."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from stego.corpus.prose import is_english, plain_words
from stego.corpus.reading import Corpus, Paragraph
from stego.errors import CorpusError
from stego.formats.v1.text import TERMINATORS
from stego.formats.v2.text import fold, tidy
from stego.methods import orthography
from stego.methods.decency import is_indecent
from stego.methods.stbs.markov import LONGEST_SEQUENCE, MOST_SYMBOLS, NONE, REST, Chain
from stego.methods.stbs.training import counting as markov_counting
from stego.methods.stbs.training import names as markov_names
from stego.methods.stbs.wording import is_symbol, is_word, split
from stego.progress import Reporter
from stego.store.file import ModelFile, from_lines

FEWEST_SENTENCES = 20
FEWEST_BITS_PER_CHARACTER = 0.1
RAREST_LETTER = 1 / 2_000  # as a word; rarer ones are initials, or the remains of a lost apostrophe
STARTS = 300
RARITY_LEAN, LENGTH_LEAN, MARK_WEIGHT = 0.045, 0.03, 0.88  # set by measuring detection on film reviews
WEIGHT_UNIT = 32
PASSAGE_SYMBOLS = 75
ESCAPE = 0.3  # the share of probability that scoring keeps for what a state has no branch for
SPELLING_BITS = 4.0  # a character, in scoring a word that the model lacks
SAMPLE_STEPS = 20_000
QUOTED, SHORTENED = 1, 2  # what else the chain must remember of a symbol

Sentence = list[tuple[str, int]]  # folded words and marks, each with its flags


def build(corpus: Corpus, name: str, report: Reporter, **_network_options: object) -> ModelFile:
    report("Splitting the corpus into sentences")
    learning, held_out = corpus.split()
    written = _plain(learning, report)
    stream = _folded(written)
    english = is_english(written)
    abbreviations = _abbreviations(stream, english)
    report("Counting transitions")
    words, sentences = _usable(list(_sentences(stream, abbreviations)), english)
    if len(sentences) < FEWEST_SENTENCES:
        raise _too_small(f"It has {len(sentences)} different sentences that a cover could use")
    ids = {word: symbol for symbol, word in enumerate(words)}
    markov = _counted(sentences, ids)
    rate = _bits_per_character(markov, words)
    if rate < FEWEST_BITS_PER_CHARACTER:
        raise _too_small("Its sentences leave almost no choice of words")
    report("Learning capitals")
    spellings = orthography.spellings(written, corpus.documents, markov_names.capitals(written))
    forms = [form for form in spellings if fold(tidy(form)) in ids]
    openers = Counter(sentence[0][0] for sentence in sentences if is_word(sentence[0][0]))
    if not openers:
        raise _too_small("All its sentences are quotations")
    tests = list(_sentences(_folded(_plain(held_out, Reporter())), abbreviations))
    about = {"corpus": corpus.name, "credit": corpus.credit, "held_out_bits": _held_out_bits(markov, ids, tests)}
    settings = {"method": "stbs", "name": name, "characters_per_byte": round(8 / rate, 1), "about": about}
    settings |= orthography.settings(corpus.paragraphs, english)
    lists = {"words": words, "capitals": forms, "starts": [word for word, _ in openers.most_common(STARTS)]}
    return ModelFile(settings, markov.diagram._asdict() | {key: from_lines(lines) for key, lines in lists.items()})


def _too_small(reason: str) -> CorpusError:
    advice = "Give more prose, with spaces between words and sentences that end in a stop."
    return CorpusError(f"This corpus is too small to carry bits. {reason}. {advice}", field="corpus")


def _plain(paragraphs: list[Paragraph], report: Reporter) -> list[list[str]]:
    written = []
    for done, paragraph in enumerate(paragraphs):
        report("Reading the corpus", done / len(paragraphs))
        written.append(plain_words(paragraph))
    return written


def _folded(written: list[list[str]]) -> list[str]:
    return fold(" ".join(chain.from_iterable(written))).split()


def _abbreviations(stream: list[str], english: bool) -> set[str]:
    """Short words with no vowel, that nearly always have a full stop: "mr", "sr". In English "etc" counts too."""
    seen, stopped = Counter(stream), Counter(word for word, following in pairwise(stream) if following == ".")
    return {
        word
        for word, count in stopped.items()
        if len(word) <= 4 and count >= max(5, 0.8 * seen[word])
        if word.isascii() and is_word(word) and not set(word[1:] if english else word) & set("aeiouy")
    }


def _sentences(stream: list[str], abbreviations: set[str]) -> Iterator[Sentence]:
    """A quotation stays within one sentence, and its words are flagged, so that every quote in a cover closes."""
    sentence: Sentence = []
    quoted, last = 0, ("", 0)
    for word in stream:
        quoted ^= word == '"'
        shortened = word == "." and (
            last[0] in abbreviations or (len(last[0]) == 1 and last[0].isascii() and last[0].isalpha())
        )
        ends = not quoted and (last == (".", QUOTED) if word == '"' else word in TERMINATORS and not shortened)
        last = (word, quoted * QUOTED + shortened * SHORTENED)
        sentence.append(last)
        if ends:
            yield sentence
            sentence = []


def _usable(sentences: list[Sentence], english: bool) -> tuple[list[str], list[Sentence]]:
    """The vocabulary, and each sentence that a cover may draw on. A repeat would be copied whole, so it counts once."""
    seen = Counter(word for sentence in sentences for word, _ in sentence)
    # Folding takes a few letters apart, and a word must come back from a paste as itself.
    clean = [word for word, _ in seen.most_common() if is_symbol(word) and split(word) == [word]]
    rarest = RAREST_LETTER * seen.total()
    strays = {word for word in clean if len(word) == 1 and word.isalpha() and seen[word] < rarest}
    allowed = set([word for word in clean if word not in strays and not is_indecent(word, english)][:MOST_SYMBOLS])
    kept = [
        list(sentence)
        for sentence in dict.fromkeys(map(tuple, sentences))
        if 1 < len(sentence) <= LONGEST_SEQUENCE
        and all(word in allowed for word, _ in sentence)
        and not any(flags & SHORTENED and len(word) == 1 for (word, _), (_, flags) in pairwise(sentence))  # initials
    ]
    return sorted({word for sentence in kept for word, _ in sentence}), kept


def _counted(sentences: list[Sentence], ids: dict[str, int]) -> Chain:
    variants = np.array([ids[word] + len(ids) * flags for sentence in sentences for word, flags in sentence])
    lengths = np.array([len(sentence) for sentence in sentences])
    return Chain(markov_counting.count(variants, lengths, _weights(variants % len(ids), list(ids))))


def _weights(symbols: np.ndarray, words: list[str]) -> np.ndarray:
    """What a sighting of each symbol counts for, so that the covers that win use words as often as people do.

    Choosing the likeliest candidate favours short, common words, and a chain spreads evenly the words that people use
    in bursts ("she", "we"). Both would show in a cover's word counts, so the weights lean the other way.
    """
    shuffled = np.random.default_rng(0).permutation(symbols)
    spread, even = (_passages_with(order, len(words)) for order in (symbols, shuffled))
    lengths = np.minimum([len(word) for word in words], 16)
    leaning = np.bincount(symbols) ** -RARITY_LEAN * np.exp(LENGTH_LEAN * lengths) * spread / even
    return np.ceil(WEIGHT_UNIT * np.where(list(map(is_word, words)), leaning, MARK_WEIGHT)).astype(np.int64)


def _passages_with(symbols: np.ndarray, count: int) -> np.ndarray:
    return np.bincount(np.unique(np.arange(len(symbols)) // PASSAGE_SYMBOLS * count + symbols) % count)


def _bits_per_character(markov: Chain, words: list[str]) -> float:
    """Of a seeded walk, so that the same corpus always gives the same file."""
    path, state = [], REST
    for fraction in np.random.default_rng(0).random(SAMPLE_STEPS):
        path.append(markov.at(state, fraction))
        state = markov.after(path[-1])
    characters = sum(len(words[symbol]) + is_word(words[symbol]) for symbol in markov.diagram.symbols[path])
    return float(-np.log2(markov.probabilities(REST, np.array(path))).sum() / characters)


def _held_out_bits(markov: Chain, ids: dict[str, int], sentences: list[Sentence]) -> float | None:
    """Per character. The chain alone gives most real sentences no chance at all, so word frequencies are mixed in."""
    diagram = markov.diagram
    frequencies = np.bincount(diagram.symbols, diagram.counts) / markov.below[-1]
    totals = np.diff(markov.below[diagram.firsts])
    bits = characters = 0.0
    for sentence in sentences:
        state, last = REST, NONE
        for word, _ in sentence:
            symbol = ids.get(word, NONE)
            branch = markov.branch(state, symbol) if state != NONE else NONE
            known = diagram.counts[branch] / totals[state] if branch != NONE else 0.0
            alone = frequencies[symbol] if symbol != NONE else 2 ** -min(SPELLING_BITS * (len(word) + 1), 200)
            bits -= math.log2((1 - ESCAPE) * known + ESCAPE * alone)
            characters += len(word) + is_word(word)
            state, last = markov.after(branch) if branch != NONE else markov.enter(last, symbol), symbol
    return round(bits / characters, 2) if characters else None
