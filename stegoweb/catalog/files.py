"""Files in the database, moved a chunk at a time so that memory stays flat."""

import tempfile
from pathlib import Path
from typing import IO

from django.db import transaction

from .models import Chunk, StoredFile

CHUNK_BYTES = 4 * 1024 * 1024


@transaction.atomic
def store(name: str, stream: IO[bytes]) -> StoredFile:
    file = StoredFile.objects.create(name=name)
    while data := stream.read(CHUNK_BYTES):
        Chunk.objects.create(file=file, data=data)
        file.size += len(data)
    file.save()
    return file


def _chunk_ids(file: StoredFile) -> list[int]:
    return list(file.chunks.order_by("pk").values_list("pk", flat=True))


def _read_chunk(pk: int) -> bytes:
    return bytes(Chunk.objects.get(pk=pk).data)


def copy_to(file: StoredFile, path: Path) -> None:
    """Workers may share a disk after all, so the file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        with draft.open("wb") as stream:
            stream.writelines(map(_read_chunk, _chunk_ids(file)))
        draft.replace(path)
