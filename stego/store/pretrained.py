"""The pretrained models that can be installed, and where they are kept. Cheap to import."""

from dataclasses import dataclass
from pathlib import Path

from stego.progress import Reporter
from stego.store.home import home

METHOD = "llm"
FILES = ("tokenizer.json", "model.safetensors")
# Each pinned revision's config.json is kept here, so that a folder to install from needs only FILES.
CONFIGS = Path(__file__).parent / "configs"


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    config: Path
    download_bytes: int
    summary: str
    model_id: str  # of the converted file: sender and receiver must hold the very same
    format: int = 2  # the oldest cover format that the model had
    coolness: int | None = None  # format 1's 256 / temperature


SOURCES = {
    "smollm2-135m": Source(
        repository="HuggingFaceTB/SmolLM2-135M-Instruct",
        revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
        config=CONFIGS / "smollm2-135m.json",
        download_bytes=271_165_108,
        summary="Pretrained SmolLM2 with 135 million weights",
        model_id="5a40dac7ff50438a242e757bf109810c",
        format=1,
        coolness=308,
    ),
    "smollm2-360m": Source(
        repository="HuggingFaceTB/SmolLM2-360M-Instruct",
        revision="a10cc1512eabd3dde888204e902eca88bddb4951",
        config=CONFIGS / "smollm2-360m.json",
        download_bytes=725_779_468,
        summary="Pretrained SmolLM2 with 360 million weights: reads better, runs slower",
        model_id="52adb215ef92f847abe1793f2c14ad76",
        format=1,
        coolness=290,
    ),
    "smollm2-1.7b": Source(
        repository="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        revision="31b70e2e869a7173562077fd711b654946d38674",
        config=CONFIGS / "smollm2-1.7b.json",
        download_bytes=3_424_882_508,
        summary="Pretrained SmolLM2 with 1.7 billion weights: reads best, needs 3 GB of memory",
        model_id="bb4134dceaeb290ffda38d54c91148cb",
    ),
}


def path(name: str) -> Path:
    """Where the converted model lives, whether or not it is there yet."""
    return home() / f"{name}.safetensors"


def install(name: str, folder: Path | None, report: Reporter) -> None:
    """Download the model, or read it from `folder`, and convert it."""
    from stego.store.installing import install_source

    install_source(name, SOURCES[name], folder and folder.expanduser(), path(name), report)
