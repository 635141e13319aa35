"""Downloading and converting, with a tiny made-up model on a loopback server."""

import dataclasses
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import safetensors.torch
import torch
from huggingface_hub import constants

import stego
from benchmarks.llm_random import made_up_vocabulary
from stego.methods.llm.conversion import config, vocabulary, weights
from stego.progress import Reporter
from stego.store import pretrained, registry
from stego.store.file import ModelFile
from stego.store.installing import convert
from tests.library.support import PASSPHRASE

NAME = "smollm2-135m"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("source"), torch.Generator().manual_seed(0)
    pieces, merges = made_up_vocabulary(1024)
    letters = {byte: letter for letter, byte in vocabulary.spelling().items()}
    names = ["".join(letters[byte] for byte in piece) for piece in pieces]
    model = {"vocab": {name: n for n, name in enumerate(names)}, "merges": [[names[a], names[b]] for a, b in merges]}
    (folder / "tokenizer.json").write_text(json.dumps({"model": model}))
    sizes = {"hidden_size": 64, "intermediate_size": 64, "vocab_size": 1024}
    sizes |= dict.fromkeys(["num_hidden_layers", "num_attention_heads", "num_key_value_heads"], 1)
    (folder / "config.json").write_text(json.dumps(json.loads(pretrained.SOURCES[NAME].config.read_text()) | sizes))
    parts = weights.parts(config.read(folder / "config.json"))
    tensors = {
        name: torch.randn(part.shape, generator=chance).bfloat16() for name, part in parts.items() if part.is_needed
    }
    safetensors.torch.save_file(tensors, folder / "model.safetensors")
    return folder


@pytest.fixture(scope="module")
def source(folder):
    size = sum((folder / file).stat().st_size for file in pretrained.FILES)
    tiny = dataclasses.replace(pretrained.SOURCES[NAME], config=folder / "config.json", download_bytes=size)
    return dataclasses.replace(tiny, model_id=convert(NAME, tiny, folder, Reporter()).id)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.server.headers.append(self.headers)
        data = (self.server.folder / self.path.rsplit("/", 1)[1]).read_bytes()
        fault = self.server.fault if self.path.endswith("safetensors") else None
        if fault in ("busy", "dropped"):
            self.server.fault = None
        data = {"changed": data[:-2] + b"\x01\x41", "endless": data * 2, "portal": b"<html>Sign in"}.get(fault, data)
        data = b"Try later." if fault in ("refused", "busy") else data
        first = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
        self.send_response({"refused": 503, "busy": 429}.get(fault, 206 if first else 200))
        if first:
            self.send_header("Content-Range", f"bytes {first}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", str(len(data) - first))
        self.end_headers()
        self.wfile.write(data[first : {"dropped": len(data) // 2, "cut": 0}.get(fault)])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(folder, source, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.fault, server.paths, server.headers = folder, None, [], []
        threading.Thread(target=partial(server.serve_forever, 0.01)).start()
        address = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 10_000)
        monkeypatch.setattr("time.sleep", lambda _: None)  # the client's pauses between tries
        monkeypatch.setenv("HF_TOKEN", "hf_made_up")
        monkeypatch.setitem(pretrained.SOURCES, NAME, source)
        monkeypatch.setenv("STEGO_HOME", str(tmp_path))
        yield server
        server.shutdown()


def kept(home):
    return [path.name for path in home.iterdir() if path.suffix != ".lock"]


def test_the_first_hide_downloads_the_pinned_revision_and_says_how_much(hub, source, tmp_path):
    seen = []
    hidden = stego.hide("Hello.", PASSPHRASE, method="llm", progress=seen.append)
    assert hidden.model == source.model_id
    assert hub.paths == [f"/{source.repository}/resolve/{source.revision}/{file}" for file in pretrained.FILES]
    assert (seen[0].stage, seen[0].detail) == (f"Downloading {NAME}", "0 of 0 MB")
    assert kept(tmp_path) == [f"{NAME}.safetensors"]
    assert stego.reveal(hidden.text, PASSPHRASE, method="llm") == "Hello."
    assert len(hub.paths) == 2


@pytest.mark.parametrize(
    ("fault", "message"),
    [("refused", "503"), ("cut", "try again"), ("endless", "more than"), ("changed", "damaged"), ("portal", "damaged")],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(hub, source, tmp_path, fault, message):
    hub.fault = fault
    with pytest.raises(stego.ModelError, match=message):
        stego.install_model(NAME)
    assert kept(tmp_path) == []
    hub.fault = None
    assert stego.install_model(NAME).id == source.model_id


@pytest.mark.parametrize("fault", ["busy", "dropped"])
def test_a_download_outlasts_a_rate_limit_and_resumes_with_the_users_token(hub, source, fault):
    hub.fault = fault
    assert stego.install_model(NAME).id == source.model_id
    assert [headers["Authorization"] for headers in hub.headers] == ["Bearer hf_made_up"] * 3
    assert ("Range" in hub.headers[-1]) == (fault == "dropped")


@pytest.mark.parametrize("damage", ["bit", "cut", "another model"])
def test_a_damaged_model_is_refused_and_installing_repairs_it(hub, source, folder, damage):
    path = pretrained.path(NAME)
    pretrained.install(NAME, folder, Reporter())
    data = path.read_bytes()
    if damage == "another model":
        ModelFile.read(registry.BUNDLE / "gutenberg.safetensors").write(path)
        stego.load_model(path)  # by its path it is a good model, and is now kept in memory
    else:
        path.write_bytes(data[:-1] + (bytes([data[-1] ^ 1]) if damage == "bit" else b""))
    with pytest.raises(stego.ModelMissingError, match=f"damaged.*models install {NAME}"):
        stego.load_model(NAME)
    assert stego.install_model(NAME, folder).id == source.model_id


@pytest.mark.parametrize("stage", ["Downloading", "Converting"])
@pytest.mark.parametrize("kind", [ValueError, BrokenPipeError, KeyboardInterrupt])
def test_a_callback_cancels_with_its_own_exception(hub, tmp_path, monkeypatch, stage, kind):
    def cancel(progress):
        if progress.stage.startswith(stage) and progress.fraction:
            raise kind("mine")

    monkeypatch.setattr("stego.progress.INTERVAL_SECONDS", 0)
    with pytest.raises(kind, match="mine"):
        stego.install_model(NAME, progress=cancel)
    assert kept(tmp_path) == []


def test_several_at_once_download_once_and_clear_what_a_killed_one_left(hub, source, tmp_path):
    (tmp_path / f"{NAME}.installing").mkdir()
    (tmp_path / f"{NAME}.installing" / "model.safetensors").write_bytes(b"half")
    with ThreadPoolExecutor() as pool:
        assert {model.id for model in pool.map(stego.install_model, [NAME] * 3)} == {source.model_id}
    assert len(hub.paths) == 2
    assert kept(tmp_path) == [f"{NAME}.safetensors"]


def test_a_folder_needs_no_network(hub, source, folder, tmp_path):
    with pytest.raises(stego.ModelError, match="must hold tokenizer.json and model.safetensors"):
        stego.install_model(NAME, tmp_path)
    with pytest.raises(stego.ModelError, match="are not smollm2-360m"):
        stego.install_model("smollm2-360m", folder)
    assert stego.install_model(NAME, folder).id == source.model_id
    assert hub.paths == []


def test_a_home_that_cannot_be_written_is_named(hub, folder, monkeypatch):
    monkeypatch.setenv("STEGO_HOME", str(folder / "tokenizer.json"))
    with pytest.raises(stego.ModelError, match="STEGO_HOME"):
        stego.install_model(NAME)


def test_neither_a_reveal_nor_a_secret_that_is_too_long_starts_a_download(hub):
    with pytest.raises(stego.ModelMissingError, match=NAME):
        stego.reveal("Some text.", PASSPHRASE, topic="gardens")
    with pytest.raises(stego.LimitError, match="CLLS"):
        stego.hide("x" * 1001, PASSPHRASE, method="llm")
    assert hub.paths == []
