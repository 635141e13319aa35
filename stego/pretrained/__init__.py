"""The pretrained models that can be installed, and where they are kept. Cheap to import."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from stego.progress import Reporter


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    download_bytes: int
    summary: str


SOURCES = {
    "smollm2-135m": Source(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        271_000_000,
        "Pretrained SmolLM2 with 135 million weights",
    ),
    "smollm2-360m": Source(
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        "a10cc1512eabd3dde888204e902eca88bddb4951",
        726_000_000,
        "Pretrained SmolLM2 with 360 million weights: reads better, runs slower",
    ),
}


def path(name: str) -> Path:
    """Where the converted model lives, whether or not it is there yet."""
    return Path(os.environ.get("STEGO_HOME") or user_cache_path("stegoweb")) / f"{name}.safetensors"


def install(name: str, folder: Path | None, report: Reporter) -> None:
    """Download the model, or read it from `folder`, and convert it."""
    from stego.pretrained.installing import install_source

    install_source(name, SOURCES[name], folder, path(name), report)
