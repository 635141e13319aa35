"""The same compressors for every method, small enough to run wherever a secret is sealed."""

import contextlib
import zlib
from functools import cache
from pathlib import Path

from stego.errors import ModelError
from stego.formats import packing
from stego.formats.packing import Kind, NamedFile
from stego.formats.v2.word_compressor import WordCompressor
from stego.methods.clls.compressor import CharacterCompressor
from stego.store import file

PATH = Path(file.__file__).parent / "bundled" / "compressor.safetensors"
MODEL_ID = "77367cf93f7c58f6e1f4cfb6ad0e522c"
WORD_LISTS_PATH = PATH.with_name("word-lists.safetensors")
WORD_LISTS_ID = "8bd713889f1f190b1ccc9a6d00e6feab"
BYTES_KINDS = (Kind.BYTES_MODELLED, Kind.BYTES_DEFLATED, Kind.BYTES_RAW)
LONGEST_MODELLED = 2_000  # bytes; the LSTM is slow, and deflate gains on it as a text grows
ENGLISH_BITS = 3  # for a character; where the LSTM needs no more, the word lists are not tried


def pack(secret: str | bytes) -> tuple[Kind, bytes]:
    """The shortest form of the secret."""
    if isinstance(secret, NamedFile):
        name, (kind, body) = secret.name.encode(), pack(bytes(secret))
        return Kind.NAMED, bytes([len(name)]) + name + bytes([kind]) + body
    data = packing.to_bytes(secret)
    forms = {}
    if len(data) <= LONGEST_MODELLED:
        with contextlib.suppress(UnicodeDecodeError):  # a language model would only waste time on binary data
            forms[Kind.TEXT_MODELLED] = _compressor().compress(data.decode())
    forms[Kind.TEXT_RAW] = data
    forms[Kind.TEXT_DEFLATED] = zlib.compress(data, 9, packing.RAW_DEFLATE)
    if isinstance(secret, str) and Kind.TEXT_MODELLED in forms:
        is_english = 8 * len(forms[Kind.TEXT_MODELLED]) <= ENGLISH_BITS * len(secret)
        listed = None if is_english else _word_compressor().compress(secret)
        # They must save a quarter, with their longer header. So English keeps one form, even with odd names in it.
        if listed is not None and 4 * (len(listed) + 1) <= 3 * min(map(len, forms.values())):
            forms[Kind.TEXT_LISTED] = listed
    kind = min(forms, key=lambda kind: len(forms[kind]))
    return Kind(kind + isinstance(secret, bytes)), forms[kind]


def unpack(kind: Kind, body: bytes) -> str | bytes:
    if kind is Kind.NAMED:
        return _named(body)
    load = _word_compressor if kind is Kind.TEXT_LISTED else _compressor
    return packing.unpack(kind, body, lambda packed, _limit: load().decompress(packed, LONGEST_MODELLED))


def _named(body: bytes) -> NamedFile:
    end = 1 + int.from_bytes(body[:1])
    name, inner = body[1:end].decode(errors="replace"), body[end : end + 1]
    if not packing.is_file_name(name) or not inner or inner[0] not in BYTES_KINDS:
        raise packing.no_valid_secret()
    return NamedFile(packing.to_bytes(unpack(Kind(inner[0]), body[end + 1 :])), name)


@cache
def _compressor() -> CharacterCompressor:
    return CharacterCompressor(_pinned(PATH, MODEL_ID))


@cache
def _word_compressor() -> WordCompressor:
    return WordCompressor(_pinned(WORD_LISTS_PATH, WORD_LISTS_ID))


def _pinned(path: Path, model_id: str) -> file.ModelFile:
    model = file.read_pinned(path, model_id)
    if model is None:
        raise ModelError("The bundled compressor is damaged. Install stegoweb again.", field="model")
    return model
