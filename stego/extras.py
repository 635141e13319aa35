"""The packages that only training, GPUs and detectors need. A plain install leaves them out."""

from importlib.util import find_spec

from stego.errors import StegoError

PACKAGES = {
    "torch": "PyTorch",
    "sklearn": "scikit-learn",
    "nltk": "NLTK",
    "transformers": "Transformers",
    "matplotlib": "Matplotlib",
}


def require(purpose: str, *modules: str, field: str | None = None, extra: str = "train") -> None:
    """Say how to get any of these modules that is absent. Nothing is imported."""
    absent = [PACKAGES[module] for module in modules if find_spec(module) is None]
    if absent:
        raise StegoError(
            f"{purpose} needs packages that a plain install leaves out ({', '.join(absent)}). "
            f'Run: pip install "stegoweb[{extra}]"',
            field=field,
        )
