"""Converting as a user does: from a folder or a Hub on loopback, in several languages, and what is refused."""

import json
import shutil
import threading
import unicodedata
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

import stego
from stego.cli import main
from stego.formats.v2 import text
from stego.store import registry
from stego.store.file import ModelFile
from tests.library import checkpoints
from tests.library.checkpoints import PROMPTS
from tests.library.support import PASSPHRASE, cause, refusal

COMMIT = "c0ffee" * 6 + "c0ff"
SECRET = "Um neun, 九点"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {name: checkpoints.writer(tmp_path_factory.mktemp(name), name) for name in ("qwen3", "llama", "mistral")}


@pytest.fixture
def folder(folders, tmp_path):
    return shutil.copytree(folders["qwen3"], tmp_path / "tiny")


@pytest.fixture
def output(tmp_path):
    return tmp_path / "mine.safetensors"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = self.server.folder / self.path.rsplit("/", 1)[1]
        is_known = self.path.startswith("/maker/tiny/")
        data = path.read_bytes() if is_known and path.exists() else b""
        self.send_response(200 if data else 404 if is_known else 401)
        if is_known and not data:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        self.server.fetched.append(self.path)
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.fetched = folder, []
        threading.Thread(target=partial(server.serve_forever, 0.01)).start()
        address = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("STEGO_HOME", str(tmp_path / "home"))
        yield server
        server.shutdown()


def change(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def downloads_left(tmp_path):
    return [path for path in (tmp_path / "home").rglob("*") if path.suffix != ".lock"]


def test_the_hub_gives_what_its_folder_does_and_all_from_one_commit(hub, folder, output, tmp_path):
    model = stego.convert_model(" https://huggingface.co/maker/tiny/tree/main ", output)
    assert len(hub.fetched) > 4 and all(path.startswith(f"/maker/tiny/resolve/{COMMIT}/") for path in hub.fetched)
    assert downloads_left(tmp_path) == []
    cached = shutil.copytree(folder, tmp_path / "models--maker--tiny" / "snapshots" / COMMIT)
    assert stego.convert_model(cached, tmp_path / "local", name="mine").id == model.id
    hidden = stego.hide(SECRET, PASSPHRASE, model=output, reply_to="Lunch?")
    assert stego.reveal(hidden.text, PASSPHRASE, model=tmp_path / "local") == SECRET


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"model_type": "gemma2"}, "'gemma2'"),
        ({"model_type": "qwen3_moe"}, "'qwen3_moe'"),
        ({"architectures": ["Qwen3ForSequenceClassification"]}, "Qwen3ForSequenceClassification"),
        ({"quantization_config": {"bits": 4}}, "already quantised"),
        ({"hidden_act": "gelu"}, "'gelu'"),
        ({"head_dim": 256}, "head_dim is 256"),
        ({"hidden_size": 100}, "multiples of 64"),
        ({"rope_parameters": {"rope_type": "longrope"}}, "'longrope'"),
        ({"use_sliding_window": True, "sliding_window": 512}, "sliding_window"),
        ({"hidden_size": 16384, "intermediate_size": 65536, "num_hidden_layers": 100}, "may have 40,000 MB"),
    ],
)
def test_an_unsupported_model_is_refused_by_name_from_its_config_alone(hub, folder, output, tmp_path, changes, named):
    change(folder / "config.json", **changes)
    assert named in str(refusal(stego.convert_model, "maker/tiny", output))
    assert [path.rsplit("/", 1)[1] for path in hub.fetched] == ["config.json"]
    assert not output.exists() and downloads_left(tmp_path) == []


def test_a_tokeniser_or_a_prompt_that_will_not_do_is_refused_before_the_weights(hub, folder, output):
    assert "this model's tokens" in str(refusal(stego.convert_model, "maker/tiny", output, prompt="zqx " * 900))
    change(folder / "tokenizer.json", pre_tokenizer={"type": "Whitespace"})
    assert "pre-tokeniser" in str(refusal(stego.convert_model, "maker/tiny", output))
    assert not any("safetensors" in path for path in hub.fetched)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prompt": "给妹妹：我问过公司了，周五可以请假。\n给朋友："}, "Chinese or Japanese"),
        ({"prompt": "ともだちへ、きんようびはやすめるよ。OK?"}, "Chinese or Japanese"),
        ({"prompt": "ถึงเพื่อน วันศุกร์ฉันหยุดได้"}, "Thai"),
        ({"prompt": " 12:30 "}, "needs words"),
        ({"prompt": "a" * 4001}, "4,000"),
        ({"temperature": float("nan")}, "0.25 to 4"),
        ({"cutoff": 1}, "0.000001 to 0.9"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_fetched(hub, output, options, words):
    error = refusal(stego.convert_model, "maker/tiny", output, **options)
    assert words in str(error) and error.field in options and hub.fetched == []


def test_a_source_that_is_not_there_is_explained(hub, folder, output):
    assert "HF_TOKEN" in str(refusal(stego.convert_model, "maker/gated", output))
    assert "no folder" in str(refusal(stego.convert_model, "tiny-model", output))
    (folder / "model.safetensors.index.json").unlink()
    assert "has no model.safetensors" in str(refusal(stego.convert_model, "maker/tiny", output))


def test_damaged_weights_are_explained(folder, output):
    index = folder / "model.safetensors.index.json"
    shards = json.loads(index.read_text())["weight_map"]
    first = min(shards.values())
    change(index, weight_map={name: shard for name, shard in shards.items() if shard != first})
    assert "lacks the tensor" in str(refusal(stego.convert_model, folder, output))
    change(index, weight_map={"any": f"../{first}"})
    assert "beside it" in str(refusal(stego.convert_model, folder, output))
    change(index, weight_map=shards)
    for data in ((folder / first).read_bytes()[:-10], b"version https://git-lfs.github.com/spec/v1\n"):
        (folder / first).write_bytes(data)
        assert "cut short" in str(refusal(stego.convert_model, folder, output))


def test_a_cancelled_conversion_leaves_nothing(hub, output, tmp_path):
    def cancel(progress):
        if progress.stage.startswith("Downloading the weights"):
            raise ValueError("mine")

    with pytest.raises(ValueError, match="mine"):
        stego.convert_model("maker/tiny", output, progress=cancel)
    assert not output.exists() and downloads_left(tmp_path) == []


def test_temperature_cutoff_and_prompt_each_make_another_model(folder, tmp_path):
    usual = stego.convert_model(folder, tmp_path / "usual")
    cover = stego.hide(SECRET, PASSPHRASE, model=usual).text
    [sentence, *_] = text.sentences(cover)

    def shares(model):
        engine = model.engine("cpu")
        return [part.tolist() for part in engine.read(engine.fresh, sentence.spelling, []).shares.values()]

    for name, value in {"temperature": 0.8, "cutoff": 0.3, "prompt": "This is what you and I said that day."}.items():
        assert shares(stego.convert_model(folder, tmp_path / name, **{name: value})) != shares(usual) != []


def test_a_model_that_could_carry_nothing_is_refused(tmp_path, output):
    sure = checkpoints.save(tmp_path / "sure", checkpoints.network("qwen3", initializer_range=3.0))
    assert "the temperature" in str(refusal(stego.convert_model, sure, output, cutoff=0.9))
    assert not output.exists()


@pytest.mark.parametrize(
    ("language", "family", "script"),
    [
        ("French", "qwen3", "LATIN"),
        ("Spanish", "mistral", "LATIN"),
        ("Russian", "mistral", "CYRILLIC"),
        ("Hindi", "llama", "DEVANAGARI"),
        ("Arabic", "qwen3", "ARABIC"),
    ],
)
def test_a_model_writes_the_letters_of_its_prompt(folders, output, language, family, script):
    model = stego.convert_model(folders[family], output, prompt=PROMPTS[language])
    hidden = stego.hide(SECRET, PASSPHRASE, model=model, topic="summer")
    letters = [sign for sign in hidden.text if sign.isalpha()]
    assert {unicodedata.name(letter).split()[0] for letter in letters} == {script}
    assert all(model.may_write(sentence.spelling) for sentence in text.sentences(hidden.text))
    assert stego.reveal(unicodedata.normalize("NFD", hidden.text), PASSPHRASE, model=model) == SECRET
    shown = {"Spanish": ("¿A b?", "A b."), "Hindi": ("A b?", "A b।"), "Arabic": ("A b؟", "A b.")}
    assert (model.display("A b?"), model.display("A b.")) == shown.get(language, ("A b?", "A b."))


def test_a_converted_file_with_a_damaged_setting_is_refused(folders, output):
    good = stego.convert_model(folders["llama"], output, prompt=PROMPTS["Hindi"]).file
    damage = {"splitting": "other", "prompt": "zq " * 999, "document_token": 10**6, "marks": {".": "x"}, "cutoff": 0}
    for name, value in (damage | {"opening_marks": {"?": "Buy now"}, "norm_epsilon": 0.0}).items():
        file = ModelFile(good.settings | {name: value}, good.tensors)
        assert cause(refusal(registry.from_file, file)) == ("invalid_model", "model")


def test_the_command_converts_and_replaces_no_file(folder, output, tmp_path, capfd):
    (tmp_path / "prompt.txt").write_bytes(PROMPTS["Russian"].replace("\n", " \r\n").encode("utf-16"))
    call = ["models", "convert", str(folder), "-o", str(output), "--prompt-file", str(tmp_path / "prompt.txt")]
    assert main([*call, "--temperature", "2", "--cutoff", "0.01", "--json"]) == 0
    model = stego.load_model(output)
    assert json.loads(capfd.readouterr().out)["id"] == model.id
    assert (model.sampling[:2], model.file.settings["prompt"]) == ((1179, 128), PROMPTS["Russian"])
    assert main(call) == 1 and "already exists" in capfd.readouterr().err
    for wrong in (call[:3], ["models", "install", "smollm2-135m", "--cutoff", "0.1"]):
        with pytest.raises(SystemExit, match="2"):
            main(wrong)
