"""Building a CLLS model file from a corpus."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from stego.corpus.prose import plain_words
from stego.corpus.reading import Corpus
from stego.envelope import SALT_BYTES
from stego.errors import CorpusError
from stego.formats import coder
from stego.methods.clls import CllsModel, lstm, telltales
from stego.methods.clls.batch import Batch
from stego.methods.clls.grammar import Alphabet
from stego.methods.clls.training import lexicon, network, quantise
from stego.methods.selection import CANDIDATES, draw_starts
from stego.progress import Reporter
from stego.randomness import chance
from stego.store.file import ModelFile, from_lines
from stego.text import capitals
from stego.text.canonical import PAUSES, canonical, fold, spell
from stego.training import detection
from stego.training.presets import Preset

FEWEST_CHARACTERS = 2_000
WORD_COUNTS = (3, 10, 30)
STARTS = 4_000
BREAK_EVERY = 8  # paragraphs
MOST_HELD_OUT = 500_000  # characters
PASSAGES, PASSAGE_CHARACTERS = 3_000, 245
PASSAGE_SOURCE = 6_000_000  # characters to draw them from, at most
TEMPERATURES = (1.0, 1.25)


@dataclass(frozen=True)
class Material:
    """A corpus as the model needs it."""

    text: np.ndarray
    held_out: np.ndarray  # [windows, time]
    human: list[str]  # passages as long as everyday covers
    settings: dict[str, Any]
    tensors: dict[str, np.ndarray]


def build(corpus: Corpus, name: str, preset: Preset, device: torch.device, report: Reporter) -> ModelFile:
    material = prepare(corpus, name, report)
    net = network.Network(len(material.settings["alphabet"]), preset.units, preset.dropout).to(device)

    def on_step(epoch: int, fraction: float) -> None:
        report("Training", fraction, detail=f"epoch {epoch} of {preset.epochs}")

    def on_epoch(epoch: int, bits: float) -> None:
        detail = f"epoch {epoch} of {preset.epochs}: {bits:.3f} bits per held-out character"
        report("Training", epoch / preset.epochs, lambda: [CllsModel(assemble(material, net)).sample()], detail, bits)

    float_bits = network.fit(net, material.text, material.held_out, preset, on_step, on_epoch)
    report("Converting to integers")
    return with_telltales(finish(material, net, float_bits), material.human, report)


def prepare(corpus: Corpus, name: str, report: Reporter) -> Material:
    report("Reading the corpus")
    learned, held_out = (
        list(filter(None, map(plain_words, report.over("Cleaning the corpus", part)))) for part in corpus.split()
    )
    characters = lexicon.alphabet(learned)
    text, unseen = (
        _inputs(report.over("Spelling the corpus", part), Alphabet(characters)) for part in (learned, held_out)
    )
    if len(text) < FEWEST_CHARACTERS:
        raise CorpusError(
            f"The corpus has only {len(text):,} characters of whole sentences. Give it {FEWEST_CHARACTERS:,} at "
            "the very least, and a million or more for good covers.",
            field="corpus",
        )
    words = lexicon.words(report.over("Counting words", learned), characters)
    if len(unseen) < 2:
        raise CorpusError("The corpus has too few paragraphs to hold one out. Give it more prose.", field="corpus")
    known = {word.rstrip(".") for word in words}
    listed = set(words)
    openings = lexicon.openings(report.over("Finding start strings", learned), WORD_COUNTS[0])
    starts = [start for start in openings if listed.issuperset(word.rstrip(PAUSES) for word in fold(start).split())]
    if not starts:
        raise CorpusError("The corpus has no sentence of four words or more to start a cover with.", field="corpus")
    forms = [
        form
        for form in capitals.learn(report.over("Learning capitals", learned))
        if fold(form).lstrip(capitals.RUN_ON) in known
    ]
    return Material(
        text,
        network.held_out_windows(unseen[:MOST_HELD_OUT]),
        detection.human_passages(
            corpus.split()[0][:: 1 + len(text) // PASSAGE_SOURCE], [PASSAGE_CHARACTERS] * PASSAGES
        ),
        {
            "method": "clls",
            "name": name,
            "alphabet": characters,
            "second_forms": lexicon.second_forms(characters),
            "about": {"corpus": corpus.name, "credit": corpus.credit, "characters": len(text)},
        },
        {
            "words": from_lines(words),
            "capitals": from_lines(forms),
            "starts": from_lines(sorted(set(starts[:: 1 + len(starts) // STARTS]))),
            **telltales.learn([], []),
            "word_counts": np.array(WORD_COUNTS, np.int32),
        },
    )


def assemble(material: Material, net: network.Network, temperature: float = 1.0, **settings: Any) -> ModelFile:
    return ModelFile(
        {**material.settings, "units": net.lstm.hidden_size, "characters_per_byte": 5.0, **settings},
        {**material.tensors, **quantise.tensors(net), "exp": quantise.exp_table(temperature)},
    )


def finish(material: Material, net: network.Network, float_bits: float) -> ModelFile:
    """Holding the model to known words makes it more predictable than people are. The temperature gives that back."""
    bits = _held_out_bits(CllsModel(assemble(material, net)), material.held_out)
    rates = [_bits_per_character(CllsModel(assemble(material, net, t))) for t in TEMPERATURES]
    temperature = round(float(np.interp(bits, rates, TEMPERATURES)), 3)
    rate = float(np.interp(temperature, TEMPERATURES, rates))
    if rate < 0.1:
        raise CorpusError(
            "The corpus repeats itself too much to carry bits. Give it more varied prose.", field="corpus"
        )
    figures = {"held_out_bits": round(bits, 4), "float_held_out_bits": round(float_bits, 4), "temperature": temperature}
    about = material.settings["about"] | figures
    return assemble(material, net, temperature, about=about, characters_per_byte=round(8 / rate, 2))


def with_telltales(file: ModelFile, human: list[str], report: Reporter) -> ModelFile:
    """Compare the candidates that finish first with as many passages of the training text."""
    model, covers = CllsModel(file), list[str]()
    while len(covers) < len(human):
        report("Comparing covers with the corpus", len(covers) / len(human))
        prefixes = [model.prefix(start) for start in draw_starts(None, model.starts, CANDIDATES)]
        payload = chance.randbytes(SALT_BYTES + detection.EVERYDAY_BYTES)
        batch, candidates = model.race(model.back_end("cpu"), prefixes, payload, 0, Reporter())
        covers += [batch.text(lane) for lane, candidate in enumerate(candidates) if candidate.shortlisted]
    return ModelFile(file.settings, file.tensors | telltales.learn(human, covers))


def _inputs(paragraphs: lexicon.Paragraphs, alphabet: Alphabet) -> np.ndarray:
    """Most paragraphs run on, as a cover's must. A few line breaks teach the model how a text begins."""
    texts = (" \n"[at % BREAK_EVERY == 0] + fold(spell(paragraph)) for at, paragraph in enumerate(paragraphs))
    symbols = alphabet.encode("".join(texts))
    return alphabet.inputs(symbols[symbols >= 0])


def _held_out_bits(model: CllsModel, windows: np.ndarray) -> float:
    net = model.tables.net
    logits = np.stack([lstm.read(net, lstm.blank_state(net, 1), window[:-1]) for window in windows])
    return network.bits_per_character(torch.tensor(logits) / lstm.LOGIT_UNIT, torch.tensor(windows)).item()


def _bits_per_character(model: CllsModel, lanes: int = 240, characters: int = 400) -> float:
    """What plain sampling carries."""
    prefixes = [canonical(chance.choice(model.starts)) + " " for _ in range(lanes)]
    stream = coder.payload_stream(chance.randbytes(characters))
    batch = Batch(model.back_end("cpu"), model.alphabet, prefixes, stream, apart=True)
    while batch.characters < characters:
        batch.grow()
    carried = 8 * (batch.lanes.position - coder.HEAD_BYTES + 0.5).sum()
    return float(carried / (lanes * batch.characters - sum(map(len, prefixes))))
