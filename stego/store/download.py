"""Files from the Hugging Face Hub. HF_ENDPOINT, HF_TOKEN and HF_HUB_OFFLINE work as usual."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers

from stego.errors import ModelMissingError
from stego.progress import Reporter
from stego.store.pretrained import FILES, Source

Failure = Callable[[str], ModelMissingError]  # words a reason for the user


class Meter:
    """Takes the place of the client's progress bar, for several files."""

    def __init__(self, stage: str, total: int, report: Reporter, failure: Failure) -> None:
        self._stage, self._total, self._report, self.failure = stage, total, report, failure
        self._done = 0

    def update(self, received: int) -> None:
        self._done += received
        if self._done > self._total:
            raise self.failure("the server sent more than the model's size")
        detail = f"{self._done / 10**6:.0f} of {self._total / 10**6:.0f} MB"
        self._report(self._stage, self._done / max(self._total, 1), detail=detail)


def download(name: str, source: Source, folder: Path, report: Reporter) -> None:
    """A named model's files."""

    def failure(reason: str) -> ModelMissingError:
        return ModelMissingError(
            f"Could not download {name} ({reason}). Check the connection and try again, or install it from a folder "
            f"that holds {' and '.join(FILES)} of {source.repository}.",
            field="model",
        )

    meter = Meter(f"Downloading {name}", source.download_bytes, report, failure)
    fetch(source.repository, source.revision, FILES, folder, meter)


def look_up(repository: str, revision: str, file: str, failure: Failure) -> tuple[str, int] | None:
    """The commit that the revision stands for, and the file's size. None if the repository has no such file."""
    with _explained(failure):
        try:
            found = get_hf_file_metadata(hf_hub_url(repository, file, revision=revision), retry_on_errors=True)
        except RemoteEntryNotFoundError:
            return None
    if found.size is None:
        raise failure(f"the server gave no size for {file}")
    return found.commit_hash or revision, found.size


def fetch(repository: str, revision: str, files: Iterable[str], folder: Path, meter: Meter) -> None:
    """The Hub's client waits out a rate limit and resumes a dropped connection.

    This calls the part of hf_hub_download that speaks HTTP. The other part reports progress from a thread of its own,
    where a callback could not cancel it.
    """
    meter.update(0)
    bar: Any = lambda **_: nullcontext(meter)  # noqa: E731 (stands for a class)
    with _explained(meter.failure):
        for file in files:
            url = hf_hub_url(repository, file, revision=revision)
            with (folder / file).open("wb") as target:
                http_get(url, target, headers=build_hf_headers(), tqdm_class=bar)


@contextmanager
def _explained(failure: Failure) -> Iterator[None]:
    try:
        yield
    except ModelMissingError:
        raise
    except HfHubHTTPError as error:
        raise failure(f"the server answered {error.response.status_code}") from None
    except Exception as error:  # network errors have no common base across versions of the client
        if isinstance(error, OSError) and error.errno:
            raise  # the disk's fault, which the installer explains
        # The error's own words may hold the address of a proxy, with its password.
        raise failure(type(error).__name__) from None
