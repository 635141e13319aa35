"""STBS in format 1. The serial is salt (8) | masked diagram number (2) | in optimal mode, the rest of that number."""

from collections.abc import Iterator

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from stego.formats import coder
from stego.formats.packing import LONGEST_SECRET
from stego.formats.v1.envelope import SALT_BYTES, SMALLEST, MessageKeys, Payload
from stego.methods.base import Coding
from stego.methods.stbs.model import StbsModel

LEADS = 64  # the number also says where the payload begins, which a search finds without it
CODERS = 5
FIRST_BATCH = 32


class Diagram:
    """What a serial and its key say of how bits were assigned to branches."""

    def __init__(self, model: StbsModel, serial: bytes, keys: MessageKeys) -> None:
        self._model, self._keys = model, keys
        self._number = self._masked(b"\0", serial[SALT_BYTES : SALT_BYTES + 2])
        self._rest = serial[SALT_BYTES + 2 :]
        self._coding = Coding(int.from_bytes(self._number) // LEADS % CODERS, optimal=bool(self._rest))

    def labels(self, state: int, symbols: np.ndarray) -> Payload:
        """The bytes of the path that emits these symbols."""
        return Payload(self._batches(state, symbols))

    def sealed(self, labels: Payload, count: int) -> bytes:
        """Up to `count` bytes of what follows the salt in the envelope."""
        if count > (len(self._rest) or LONGEST_SECRET + SMALLEST):  # a wrong key asks for any amount
            return b""
        data = labels.read(count)
        return self._masked(b"\1" + self._number, coder.xor(data, self._rest) if self._rest else data)

    def _batches(self, state: int, symbols: np.ndarray) -> Iterator[np.ndarray]:
        done, size = 0, FIRST_BATCH
        while True:
            path = self._model.chain.trace(state, symbols[done : done + size])
            yield self._model.coders.shares(state, path, self._coding)
            if len(path) < size:
                return
            state, done, size = self._model.chain.after(path[-1]), done + size, 4 * size

    def _masked(self, purpose: bytes, data: bytes) -> bytes:
        return Cipher(algorithms.AES(self._keys.diagram), modes.CTR(purpose.ljust(16, b"\0"))).encryptor().update(data)
