"""Changing one sentence of a cover. What came before it stays, and the rest is written again. No key is needed."""

from collections.abc import Iterator
from dataclasses import replace

from stego import arguments, limits
from stego.backends import devices
from stego.errors import InputError, LimitError
from stego.formats.v2 import text
from stego.progress import Callback, Reporter
from stego.randomness import rng
from stego.results import Hidden
from stego.store import registry
from stego.writing import openings
from stego.writing.composing import Composition
from stego.writing.growing import Cover

ATTEMPTS = 4
FIRST_SENTENCES = 4  # that are offered for one that carries nothing, and so could be anything


def rewrite(
    hidden: Hidden,
    index: int,
    sentence: str | None = None,
    *,
    model: registry.ModelLike | None = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> Hidden:
    """A cover of the same secret with another sentence at `index`: this one, or else one of the model's."""
    own = None if sentence is None else _own(sentence, hidden)
    index = _checked_index(hidden, index, may_append=own is not None)

    def attempt(device: str) -> Hidden | None:
        composition = _composition(hidden, model, device, progress)
        kept = composition.keeping(hidden.sentences[:index])
        if own is None:
            beginnings = _others(composition, hidden, kept, index)
        else:
            beginnings = iter([composition.writer.given(kept, own)] * ATTEMPTS)
        results = (composition.best([replace(cover, untried=None)]) for cover in beginnings)
        return next(filter(None, results), None)

    rewritten = devices.or_on_cpu(attempt, devices.checked(device))
    if rewritten is None:
        raise _dead_end(own)
    return replace(rewritten, start=hidden.start if index else None)


def alternatives(
    hidden: Hidden,
    index: int,
    *,
    model: registry.ModelLike | None = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> tuple[str, ...]:
    """Sentences that could stand at `index` without making the cover longer. Give one of them to `rewrite`."""
    index = _checked_index(hidden, index, may_append=False)

    def attempt(device: str) -> tuple[str, ...]:
        composition = _composition(hidden, model, device, progress)
        kept = composition.keeping(hidden.sentences[:index])
        covers = sorted(_others(composition, hidden, kept, index, at_once=True), key=lambda cover: cover.penalty)
        return tuple(dict.fromkeys(cover.sentence for cover in covers))

    return devices.or_on_cpu(attempt, devices.checked(device))


def _others(
    composition: Composition, hidden: Hidden, kept: Cover, index: int, at_once: bool = False
) -> Iterator[Cover]:
    """The kept sentences, with each that could follow in place of the old one, in random order."""
    writer, options = composition.writer, hidden.draft.options
    if index == 0 and openings.has_opening(options):
        batches = (composition.beginnings(1) for _ in range(FIRST_SENTENCES))
    elif options.optimal:
        spellings = filter(writer.is_usable, writer.engine.likeliest_sentences(""))
        batches = ([writer.given(kept, writer.model.display(new))] for new, _ in zip(spellings, range(8), strict=False))
    else:
        choices = [(kept, variant) for variant in range(1 << writer.model.variant_bits)]
        rng.shuffle(choices)
        batches = (writer.extend(batch) for batch in ([choices] if at_once else ([choice] for choice in choices)))
    return (cover for batch in batches for cover in batch if cover.sentence != hidden.sentences[index])


def _composition(
    hidden: Hidden, model: registry.ModelLike | None, device: str, progress: Callback | None
) -> Composition:
    arguments.progress(progress)
    loaded = registry.with_id(hidden.model) if model is None else registry.load_model(model)
    if loaded.id != hidden.model:
        raise InputError(f"The model {loaded.name} did not write this cover.", field="model")
    hidden.draft.options.check_for(loaded.info, 0)
    return Composition(loaded, hidden.draft, device, Reporter(progress))


def _checked_index(hidden: Hidden, index: object, may_append: bool) -> int:
    if not isinstance(hidden, Hidden):
        raise InputError("Give the result of a hide to rewrite.", field="hidden")
    count = len(hidden.sentences)
    if type(index) is not int or not -count <= index < count + may_append:
        raise InputError(f"The cover has {count} sentences. Choose one of them.", field="index")
    return index % count if index < 0 else index


def _own(sentence: object, hidden: Hidden) -> str:
    typed = arguments.optional_text(sentence, "sentence", limits.SENTENCE_CHARACTERS) or ""
    if not any(text.sentences(openings.as_typed(typed))):
        raise InputError("A sentence needs a word or a number.", field="sentence")
    own = openings.as_sentence(typed)
    longest = hidden.draft.options.part_length if isinstance(hidden, Hidden) else None
    if longest and len(own) > longest:
        raise LimitError(f"This does not fit into a part of {longest} characters. Shorten it.", field="sentence")
    return own


def _dead_end(own: str | None) -> InputError:
    if own is None:
        message = "The model has no other sentence for this place. Type your own, or rewrite an earlier one."
        return InputError(message, field="index", code="no_alternative")
    message = "With this sentence the receiver would not find the secret. Word it otherwise, or use fewer of your own."
    return InputError(message, field="sentence", code="unusable_sentence")
