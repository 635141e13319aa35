"""From any model of the Llama family to an exact model file. The weights come last, so that a refusal is quick."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from stego import limits
from stego.errors import InputError, LimitError, ModelError
from stego.formats.v2 import prompts
from stego.methods.base import Model
from stego.methods.llm.conversion import config, headroom, published_tokeniser, tables, trial, weights
from stego.methods.llm.conversion.language import Language
from stego.methods.llm.prose import NAT
from stego.methods.llm.tokeniser import Tokeniser
from stego.progress import Callback, Reporter
from stego.store import checkpoints, installing, registry
from stego.store.checkpoints import Checkpoint
from stego.store.file import ModelFile, check_unused, from_lines
from stego.store.home import home


def convert_model(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    name: str | None = None,
    temperature: float | None = None,
    cutoff: float | None = None,
    prompt: str | None = None,
    largest: int = limits.LOCAL_MODEL_BYTES,
    progress: Callback | None = None,
) -> Model:
    """`source` is a folder, or a repository on the Hugging Face Hub. The model writes the language of `prompt`.

    A token is left out if it is less than `cutoff` times as likely as the best, before the temperature applies.
    A model whose file would have more than `largest` bytes is refused.
    """
    path = Path(output)
    name = " ".join((name or path.stem).split())
    if not name.isprintable():
        raise InputError("A model's name cannot hold control characters.", field="name")
    settings, language = {"method": "llm", "name": name} | _sampling(temperature, cutoff), _language(prompt)
    check_unused(path)

    def work(report: Reporter) -> None:
        with _opened(source, report) as checkpoint, np.errstate(all="ignore"):
            file = _converted(checkpoint, settings, language, largest, report)
        rate = trial.characters_per_byte(registry.from_file(file), report)
        report("Saving the model")
        check_unused(path)  # another conversion may have taken the name meanwhile
        ModelFile(file.settings | {"characters_per_byte": rate}, file.tensors).write(path)

    installing.explaining(f"convert {name}", work, Reporter(progress))
    return registry.load_model(path)


def check_convert(
    *,
    source: str | os.PathLike[str] | None = None,
    temperature: float | None = None,
    cutoff: float | None = None,
    prompt: str | None = None,
) -> None:
    """Raise what `convert_model` would for these arguments, without reading or fetching any model."""
    if source is not None:
        checkpoints.folder_of(source)
    _sampling(temperature, cutoff)
    _language(prompt)


def _sampling(temperature: float | None, cutoff: float | None) -> dict[str, int]:
    """In 256ths of a nat. The logarithm is decimal, since libm's last bit differs between machines."""
    temperature = _within(temperature, "temperature", limits.TEMPERATURE)
    cutoff = _within(cutoff, "cutoff", limits.CUTOFF)
    return {"inverse_temperature": round(NAT / temperature), "cutoff": round(-NAT * Decimal(cutoff).ln())}


def _within(value: object, field: str, bounds: limits.Range) -> float:
    if value is None:
        return bounds.default
    if not isinstance(value, int | float) or not bounds.least <= value <= bounds.most:
        low, high = (np.format_float_positional(bound, trim="-") for bound in (bounds.least, bounds.most))
        raise LimitError(f"Give the {field.replace('off', '-off')} as a number from {low} to {high}.", field=field)
    return value


def _language(prompt: str | None) -> Language:
    if prompt is None:
        return Language(prompts.PROMPT + prompts.HEADING_END)
    if not isinstance(prompt, str):
        raise InputError("The prompt must be text.", field="prompt")
    if len(prompt) > limits.PROMPT_CHARACTERS:
        raise LimitError(f"The prompt is over {limits.PROMPT_CHARACTERS:,} characters. Shorten it.", field="prompt")
    return Language(prompt.encode(errors="replace").decode())


@contextmanager
def _opened(source: str | os.PathLike[str], report: Reporter) -> Iterator[Checkpoint]:
    if folder := checkpoints.folder_of(source):
        yield checkpoints.Folder(folder)
        return
    repository, revision = checkpoints.repository_in(str(source)) or ("", "")
    with installing.turn(repository, home() / f"{repository.replace('/', '--')}.safetensors", report) as scratch:
        yield checkpoints.Repository(repository, revision, scratch, report)


def _converted(
    checkpoint: Checkpoint, settings: dict[str, Any], language: Language, largest: int, report: Reporter
) -> ModelFile:
    with _reading("config.json", checkpoint):
        published = config.read(*checkpoint.need("config.json"))
        sizes = published.config
        tensors = tables.tables(sizes.head_dim, published.rope)
    if published.file_bytes > largest:
        sizes_in_words = f"{published.file_bytes // 10**6:,} MB, and may have {largest // 10**6:,} MB"
        raise LimitError(f"The converted file of {checkpoint.name} would have {sizes_in_words}.", field="model")

    with _reading("tokenizer.json", checkpoint):
        [path] = checkpoint.need("tokenizer.json")
        report("Converting the tokeniser")
        vocabulary = published_tokeniser.converted(path, published)
        rules = language.rules(Tokeniser(vocabulary, sizes.vocab_size))

    with _reading("weights", checkpoint):
        for fraction, more in weights.converted(checkpoint.weights(), published):
            report(f"Converting {checkpoint.name}", fraction)
            tensors |= more
    tensors |= headroom.tensors(sizes, tensors) | vocabulary.tensors | rules.tensors | {"starts": from_lines([])}
    about = {"credit": f"{checkpoint.name}, under its own licence, converted to integers"}
    settings = settings | sizes.settings() | vocabulary.settings | rules.settings
    return ModelFile(settings | {"about": about, "characters_per_byte": trial.FIRST_GUESS}, tensors)


@contextmanager
def _reading(part: str, checkpoint: Checkpoint) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except installing.MALFORMED:
        advice = "It may be damaged or cut short, or a Git LFS pointer. Fetch it again."
        raise ModelError(f"Cannot read the {part} of {checkpoint.name}. {advice}", field="model") from None
