"""A pretrained model's files from the Hugging Face Hub. HF_ENDPOINT, HF_TOKEN and HF_HUB_OFFLINE work as usual."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers

from stego.errors import ModelMissingError
from stego.progress import Reporter
from stego.store.pretrained import FILES, Source


def download(name: str, source: Source, folder: Path, report: Reporter) -> None:
    """The Hub's client waits out a rate limit and resumes a dropped connection.

    This calls the part of hf_hub_download that speaks HTTP. The other part reports progress from a thread of its own,
    where a callback could not cancel it.
    """
    meter = _Meter(name, source, report)
    meter.update(0)
    bar: Any = lambda **_: nullcontext(meter)  # noqa: E731 (stands for a class)
    try:
        for file in FILES:
            url = hf_hub_url(source.repository, file, revision=source.revision)
            with (folder / file).open("wb") as target:
                http_get(url, target, headers=build_hf_headers(), tqdm_class=bar)
    except ModelMissingError:
        raise
    except HfHubHTTPError as error:
        raise _failure(name, source, f"the server answered {error.response.status_code}") from None
    except Exception as error:  # network errors have no common base across versions of the client
        if isinstance(error, OSError) and error.errno:
            raise  # the disk's fault, which the installer explains
        # The error's own words may hold the address of a proxy, with its password.
        raise _failure(name, source, type(error).__name__) from None


class _Meter:
    """Takes the place of the client's progress bar, for all of a model's files."""

    def __init__(self, name: str, source: Source, report: Reporter) -> None:
        self._name, self._source, self._report = name, source, report
        self._done = 0

    def update(self, received: int) -> None:
        self._done += received
        total = self._source.download_bytes
        if self._done > total:
            raise _failure(self._name, self._source, "the server sent more than the model's size")
        detail = f"{self._done / 10**6:.0f} of {total / 10**6:.0f} MB"
        self._report(f"Downloading {self._name}", self._done / total, detail=detail)


def _failure(name: str, source: Source, reason: str) -> ModelMissingError:
    return ModelMissingError(
        f"Could not download {name} ({reason}). Check the connection and try again, or install it from a folder that "
        f"holds {' and '.join(FILES)} of {source.repository}.",
        field="model",
    )
