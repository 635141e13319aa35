"""The pretrained models that can be installed, and where they are kept. Cheap to import."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from stego.progress import Reporter

FILES = ("tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    download_bytes: int
    summary: str
    coolness: int  # 256 / temperature. A larger model is surer of itself, and needs more heat to carry as much
    model_id: str  # of the converted file: sender and receiver must hold the very same


SOURCES = {
    "smollm2-135m": Source(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        271_165_108,
        "Pretrained SmolLM2 with 135 million weights",
        308,
        "5a40dac7ff50438a242e757bf109810c",
    ),
    "smollm2-360m": Source(
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        "a10cc1512eabd3dde888204e902eca88bddb4951",
        725_779_468,
        "Pretrained SmolLM2 with 360 million weights: reads better, runs slower",
        290,
        "52adb215ef92f847abe1793f2c14ad76",
    ),
}


def path(name: str) -> Path:
    """Where the converted model lives, whether or not it is there yet."""
    return Path(os.environ.get("STEGO_HOME") or user_cache_path("stegoweb")) / f"{name}.safetensors"


def install(name: str, folder: Path | None, report: Reporter) -> None:
    """Download the model, or read it from `folder`, and convert it."""
    from stego.store.installing import install_source

    install_source(name, SOURCES[name], folder and folder.expanduser(), path(name), report)
