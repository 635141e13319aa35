"""A model's file, for an admin to take elsewhere."""

import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from asgiref.sync import sync_to_async

from . import services
from .files import CHUNK_BYTES
from .models import LanguageModel


class Export:
    """Written afresh, so that it states its id even if the stored file does not. An import then notices damage."""

    def __init__(self, entry: LanguageModel) -> None:
        self._folder = tempfile.TemporaryDirectory()  # It also goes with this object, if it is never sent.
        self._path = Path(self._folder.name) / "export.safetensors"
        services.load(entry).file.write(self._path)
        self.size = self._path.stat().st_size

    async def chunks(self) -> AsyncIterator[bytes]:
        with self._folder, self._path.open("rb") as stream:
            while data := await sync_to_async(stream.read)(CHUNK_BYTES):
                yield data
