"""A model file and its id."""

import hashlib
import json
from functools import cache, cached_property

from safetensors import safe_open

from tests.decoder import ROOT


class ModelFile:
    def __init__(self, path):
        with safe_open(path, "np") as source:
            self._json = source.metadata()["stego"]
            self.tensors = {name: source.get_tensor(name) for name in source.keys()}  # noqa: SIM118
        self.settings = json.loads(self._json)

    @cached_property
    def id(self):
        digest = hashlib.sha256(self._json.encode())
        for name, tensor in sorted(self.tensors.items()):
            digest.update(f"\n{name} {tensor.dtype} {'x'.join(map(str, tensor.shape))}\n".encode() + tensor.tobytes())
        return digest.hexdigest()[:32]

    def lines(self, name):
        return self.tensors[name].tobytes().decode().split("\n")[:-1]


@cache
def bundled(name):
    return ModelFile(ROOT / f"stego/store/bundled/{name}.safetensors")
