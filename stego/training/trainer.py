"""Train a model of either kind, measure it, and write its file."""

import contextlib
import importlib
import os
from pathlib import Path

import stego
from stego import arguments, extras
from stego.corpus.passages import openings
from stego.corpus.prose import plain_words
from stego.corpus.reading import Corpus
from stego.errors import InputError
from stego.methods import list_methods
from stego.methods.clls.training.presets import PRESETS
from stego.progress import Callback, Reporter
from stego.randomness import rng

MOST_EPOCHS = 10_000


def train(
    corpus: Corpus,
    output: str | os.PathLike[str],
    *,
    method: str = "clls",
    preset: str = "default",
    epochs: int | None = None,
    name: str | None = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> "stego.Model":
    """`preset`, `epochs` and `device` are for CLLS, which trains on a GPU if there is one."""
    trainable = [info.name for info in list_methods() if info.trainable]
    if method not in trainable:
        raise InputError(f"Only {' and '.join(trainable)} models are trained.", field="method")
    extras.require("Training", *importlib.import_module(f"stego.methods.{method}.training").NEEDS)
    # Imported here, so that listing presets and corpora waits for neither numba nor torch.
    from stego.store import registry
    from stego.store.file import check_unused
    from stego.training import detection

    path, report = Path(output), Reporter(progress)
    name = " ".join((name or path.stem).split())
    if preset not in PRESETS:
        raise InputError(f"The presets are {', '.join(PRESETS)}.", field="preset")
    if not name.isprintable():
        raise InputError("A model's name cannot hold control characters.", field="name")
    check_unused(path)  # now, not after an hour's training
    arguments.optional_count(epochs, "epochs", MOST_EPOCHS)
    build = importlib.import_module(f"stego.methods.{method}.training.build").build
    file = build(corpus, name, report, preset=preset, epochs=epochs, device=device)
    model = registry.from_file(file)
    about = file.settings["about"] | {"detection": detection.of_model(model, corpus, report)}
    check_unused(path)  # another training may have taken the name meanwhile
    type(file)(file.settings | {"about": about}, file.tensors).write(path)
    return stego.load_model(path)


def start_strings(corpus: Corpus, model: "stego.Model", count: int) -> list[str]:
    """Up to `count` beginnings of the corpus's sentences that the model can use, drawn at random."""
    words = len(model.starts[0].split()) if model.starts else 3
    found = list(set(openings([plain_words(paragraph) for paragraph in corpus.paragraphs], words)))
    rng.shuffle(found)
    usable: list[str] = []
    for start in found:
        if len(usable) == count:
            break
        with contextlib.suppress(InputError):
            model.check_start(start)
            usable.append(start)
    return usable
