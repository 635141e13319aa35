"""The list of methods. Each turns bits into sentences and back, with no key in sight. Cheap to import."""

from dataclasses import dataclass

from stego import limits


@dataclass(frozen=True)
class MethodInfo:
    """What a method offers, for building forms and checking options without loading a model."""

    name: str  # also its folder here, with `model.load` and, if it is trainable, `training.build.build`
    title: str
    summary: str
    default_model: str
    options: frozenset[str]  # the keywords of `hide` that it takes, beside those that every method does
    candidates: int  # by default
    most_work: int  # candidates times the bytes of the sealed secret
    most_bits: int = 0  # for the papers' coder
    secret_limit: int = limits.SECRET_BYTES
    has_serial: bool = False
    trainable: bool = True
    prefers_gpu: bool = False


METHODS = {
    info.name: info
    for info in (
        MethodInfo(
            name="clls",
            title="Quick",
            summary="Ready at once. It looks like chat, but makes little sense.",
            default_model="everyday",
            options=frozenset({"bits"}),
            candidates=16,
            most_work=40_000,
            most_bits=3,
        ),
        MethodInfo(
            name="stbs",
            title="With a serial",
            summary="Like the quick one, but the receiver also needs a serial number.",
            default_model="everyday-stbs",
            options=frozenset({"bits", "optimal"}),
            candidates=60,
            most_work=400_000,
            most_bits=4,
            has_serial=True,
        ),
        MethodInfo(
            name="llm",
            title="Convincing",
            summary="Slower and longer, but it makes sense and can answer a message.",
            default_model="smollm2-135m",
            options=frozenset({"topic"}),
            candidates=1,
            most_work=2_000,
            secret_limit=limits.LLM_SECRET_BYTES,
            trainable=False,
            prefers_gpu=True,
        ),
    )
}


def expected_method(serial: str | None, topic: str | None) -> str | None:
    """The method that a receiver points to by giving a serial or a topic. Its models should be tried first."""
    hinted = (info for info in METHODS.values() if (info.has_serial if serial else topic and "topic" in info.options))
    return next((info.name for info in hinted), None)


def list_methods() -> list[MethodInfo]:
    """The default one first."""
    return list(METHODS.values())
