"""A model of SmolLM2-135M's shape with seeded random weights, for machines that cannot fetch the real one."""

from itertools import islice
from string import ascii_letters, ascii_lowercase

import numpy as np

from stego.backends.matrix import PANEL, pack
from stego.methods.llm.conversion import recipe, tables, vocabulary
from stego.methods.llm.tokeniser import Tokeniser
from stego.methods.llm.transformer import GAIN_ONE, SCALE_ONE, Config
from stego.store.file import ModelFile
from stego.store.pretrained import SOURCES

SPECIAL = [b"<document>", b"<turn>", b"<end>"]


def made_up_vocabulary(size: int) -> tuple[list[bytes], list[tuple[int, int]]]:
    """Every byte, then every word of one letter, of two, and so on."""
    pieces = [*SPECIAL, *(bytes([byte]) for byte in range(256))]
    first, merges = len(pieces), []

    def pairs():
        yield from ((pieces.index(b" "), len(SPECIAL) + ord(letter)) for letter in ascii_letters)
        yield from ((stem, len(SPECIAL) + ord(letter)) for stem in range(first, size) for letter in ascii_lowercase)

    for left, right in islice(pairs(), size - first):
        merges.append((left, right))
        pieces.append(pieces[left] + pieces[right])
    return pieces, merges


def random_file(
    layers: int = 30,
    heads: int = 9,
    groups: int = 3,
    inner: int = 1536,
    size: int = 768 * PANEL,
    head_dim: int = 64,
    like: str = "smollm2-135m",
):
    """`like` names the pretrained model whose format and settings the file takes."""
    config, source = Config(layers, heads, groups, head_dim, inner, size, heads * head_dim), SOURCES[like]
    chance, width, kv_dim = np.random.default_rng(0), config.dim, config.kv_dim
    tensors = vocabulary.tensors(*made_up_vocabulary(size)) | tables.tables(
        head_dim, {"rope_type": "default", "rope_theta": 100_000}
    )
    tensors |= recipe.tensors(Tokeniser(ModelFile({}, tensors), size), source)

    def matrix(name: str, outputs: int, inputs: int, spread: float = 1.5) -> None:
        """Outputs spread about so far for inputs of size 1."""
        scale = round(spread * SCALE_ONE / 73 / inputs**0.5)
        tensors[f"{name}.weights"] = pack(chance.integers(-127, 128, (outputs, inputs), np.int8))
        tensors[f"{name}.scales"] = chance.integers(scale * 3 // 4, scale * 5 // 4, outputs, np.int32)

    def gain(name: str) -> None:
        tensors[name] = chance.integers(GAIN_ONE // 2, GAIN_ONE * 3 // 2, width, np.int32)

    for n in range(layers):
        for name, outputs in {"query": width, "key": kv_dim, "value": kv_dim, "output": width}.items():
            matrix(f"{n}.{name}", outputs, width)
        matrix(f"{n}.gate", inner, width)
        matrix(f"{n}.up", inner, width)
        matrix(f"{n}.down", width, inner)
        gain(f"{n}.attention_gain")
        gain(f"{n}.feed_gain")
    matrix("embedding", size, width, spread=4)
    gain("gain")
    return ModelFile(recipe.settings("random", source) | config.settings(), tensors)
