"""A pretrained model's files from the Hugging Face Hub, which HF_ENDPOINT and HF_HUB_OFFLINE govern as usual."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from huggingface_hub import constants, get_session, hf_hub_url

from stego.errors import ModelMissingError
from stego.progress import Reporter
from stego.store.pretrained import FILES, Source


def download(name: str, source: Source, folder: Path, report: Reporter) -> None:
    """hf_hub_download may call back from a thread of its own, where raising would cancel nothing. So this streams."""
    done = 0

    def moved() -> None:
        detail = f"{done / 10**6:.0f} of {source.download_bytes / 10**6:.0f} MB"
        report(f"Downloading {name}", done / source.download_bytes, detail=detail)

    moved()
    for file in FILES:
        with (folder / file).open("wb") as target, closing(_chunks(name, source, file)) as chunks:
            for chunk in chunks:
                done += target.write(chunk)
                if done > source.download_bytes:
                    raise _failure(name, source, "the server sent more than the model's size")
                moved()


def _chunks(name: str, source: Source, file: str) -> Generator[bytes, None, None]:
    url = hf_hub_url(source.repository, file, revision=source.revision)
    try:
        with get_session().stream(
            "GET", url, follow_redirects=True, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT
        ) as reply:
            if reply.status_code != 200:
                raise _failure(name, source, f"the server answered {reply.status_code}")
            yield from reply.iter_bytes()
    except ModelMissingError:
        raise
    except Exception as error:  # their common base differs between versions of huggingface_hub
        # The error's own words may hold the address of a proxy, with its password.
        raise _failure(name, source, type(error).__name__) from None


def _failure(name: str, source: Source, reason: str) -> ModelMissingError:
    return ModelMissingError(
        f"Could not download {name} ({reason}). Check the connection and try again, or install it from a folder that "
        f"holds {' and '.join(FILES)} of {source.repository}.",
        field="model",
    )
