"""Building a CLLS model file from a corpus."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from stego.backends import devices
from stego.corpus import passages
from stego.corpus.prose import is_english, plain_words
from stego.corpus.reading import Corpus, Paragraph
from stego.errors import CorpusError
from stego.formats import coder
from stego.formats.v1.text import PAUSES, spell
from stego.formats.v2.bits import STREAM_BYTES
from stego.formats.v2.text import fold, tidy
from stego.methods import capitals, orthography
from stego.methods.base import Coding, Lane
from stego.methods.clls import lstm, telltales
from stego.methods.clls.grammar import Alphabet
from stego.methods.clls.model import CllsModel
from stego.methods.clls.training import lexicon, network, quantise
from stego.methods.clls.training.presets import PRESETS
from stego.progress import Reporter
from stego.randomness import rng
from stego.store.file import ModelFile, from_lines
from stego.writing import sampling

FEWEST_CHARACTERS = 2_000
FEWEST_BITS_PER_CHARACTER = 0.1
START_WORDS = 3
STARTS = 4_000
BREAK_EVERY = 8  # paragraphs
MOST_HELD_OUT = 500_000  # characters
PASSAGES, PASSAGE_CHARACTERS = 1_000, 300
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


def build(
    corpus: Corpus, name: str, report: Reporter, *, preset: str, epochs: int | None, device: str | None
) -> ModelFile:
    """On a GPU if there is one, unless a device is named."""
    chosen = replace(PRESETS[preset], epochs=epochs or PRESETS[preset].epochs)
    device = devices.checked(device or ("cuda" if torch.cuda.is_available() else None))
    material = prepare(corpus, name, report)
    net = network.FloatLstm(len(material.settings["alphabet"]), chosen.units, chosen.dropout)
    net.to(devices.torch_device(device))

    def on_step(epoch: int, fraction: float) -> None:
        report("Training", fraction, detail=f"epoch {epoch} of {chosen.epochs}")

    def on_epoch(epoch: int, bits: float) -> None:
        detail = f"epoch {epoch} of {chosen.epochs}: {bits:.3f} bits per held-out character"
        report("Training", epoch / chosen.epochs, lambda: [CllsModel(assemble(material, net)).sample()], detail, bits)

    float_bits = network.fit(net, material.text, material.held_out, chosen, on_step, on_epoch)
    return finish(material, net, float_bits, chosen.temperature, report)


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
    english = is_english(learned)
    words = lexicon.words(report.over("Counting words", learned), characters, english)
    if len(unseen) < 2:
        raise CorpusError("The corpus has too few paragraphs to hold one out. Give it more prose.", field="corpus")
    known = {word.rstrip(".") for word in words}
    listed = set(words)
    openings = passages.openings(report.over("Finding start strings", learned), START_WORDS)
    starts = [start for start in openings if listed.issuperset(word.rstrip(PAUSES) for word in fold(start).split())]
    if not starts:
        raise CorpusError("The corpus has no sentence of four words or more to start a cover with.", field="corpus")
    capitalised = capitals.learn(report.over("Learning capitals", learned))
    forms = [
        form for form in orthography.spellings(learned, corpus.documents, capitalised) if fold(tidy(form)) in known
    ]
    return Material(
        text,
        network.held_out_windows(unseen[:MOST_HELD_OUT]),
        passages.human_passages(corpus.split()[0][:: 1 + len(text) // PASSAGE_SOURCE], [PASSAGE_CHARACTERS] * PASSAGES),
        {
            "method": "clls",
            "name": name,
            "alphabet": characters,
            "about": {"corpus": corpus.name, "credit": corpus.credit, "characters": len(text)},
            **orthography.settings(corpus.paragraphs, english),
        },
        {
            "words": from_lines(words),
            "capitals": from_lines(forms),
            "starts": from_lines(sorted(set(starts[:: 1 + len(starts) // STARTS]))),
            **telltales.learn([], []),
        },
    )


def assemble(material: Material, net: network.FloatLstm, temperature: float = 1.0, **settings: Any) -> ModelFile:
    return ModelFile(
        {**material.settings, "units": net.lstm.hidden_size, "characters_per_byte": 5.0, **settings},
        {**material.tensors, **quantise.tensors(net), "exp": quantise.exp_table(temperature)},
    )


def finish(
    material: Material, net: network.FloatLstm, float_bits: float, temperature: float | None, report: Reporter
) -> ModelFile:
    """Holding the model to known words makes it more predictable than people are. The temperature gives that back."""
    report("Converting to integers")
    bits = _held_out_bits(CllsModel(assemble(material, net)), material.held_out)
    rates = [_bits_per_character(CllsModel(assemble(material, net, t))) for t in TEMPERATURES]
    if rates[-1] < FEWEST_BITS_PER_CHARACTER:
        message = "The corpus repeats itself too much to carry bits. Give it more varied prose."
        raise CorpusError(message, field="corpus")
    temperature = temperature or round(float(np.interp(bits, rates, TEMPERATURES)), 3)
    figures = {"held_out_bits": round(bits, 4), "float_held_out_bits": round(float_bits, 4), "temperature": temperature}
    file = assemble(material, net, temperature, about=material.settings["about"] | figures)
    return with_telltales(file, material.human, report)


def with_telltales(file: ModelFile, human: list[str], report: Reporter) -> ModelFile:
    """Compare the model's covers with as many passages of the training text."""
    model = CllsModel(file)
    covers = [sampling.everyday_cover(model) for _ in report.over("Comparing covers with the corpus", human)]
    tensors = file.tensors | telltales.learn(human, covers)
    rate = sampling.characters_per_byte(CllsModel(ModelFile(file.settings, tensors)))
    return ModelFile(file.settings | {"characters_per_byte": rate}, tensors)


def spelled(paragraphs: list[Paragraph], characters: str) -> np.ndarray:
    """A corpus's paragraphs as the LSTM's inputs."""
    return _inputs(filter(None, map(plain_words, paragraphs)), Alphabet(characters))


def _inputs(paragraphs: lexicon.Paragraphs, alphabet: Alphabet) -> np.ndarray:
    """Most paragraphs run on, as a cover's must. A few line breaks teach the model how a text begins."""
    texts = (" \n"[at % BREAK_EVERY == 0] + fold(spell(paragraph)) for at, paragraph in enumerate(paragraphs))
    symbols = alphabet.encode("".join(texts))
    return alphabet.inputs(symbols[symbols >= 0])


def _held_out_bits(model: CllsModel, windows: np.ndarray) -> float:
    net = model.net
    logits = np.stack([lstm.read(net, lstm.blank_state(net, 1), window[:-1]) for window in windows])
    return network.bits_per_character(torch.tensor(logits) / lstm.LOGIT_UNIT, torch.tensor(windows)).item()


def _bits_per_character(model: CllsModel, sentences: int = 600) -> float:
    """What plain sampling carries."""
    engine = model.engine(devices.CPU)
    lanes = [Lane(engine.fresh, rng.randbytes(STREAM_BYTES)) for _ in range(sentences)]
    written = [new for new in engine.write(lanes, Coding()) if new]
    return sum(coder.information(new.shares) for new in written) / max(1, sum(len(new.spelling) for new in written))
