"""The command loses no file, and ends cleanly whatever became of its standard streams."""

import os
import shlex
import subprocess
import sys

import pytest

import stego
from stego import cli, training
from tests.library.support import MESSAGE, PASSPHRASE, french_corpus


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret").write_text(MESSAGE)
    (tmp_path / "key").write_text(PASSPHRASE)
    (tmp_path / "corpus.txt").write_text(french_corpus(), "utf-8")
    (tmp_path / "symbolic").symlink_to("secret")
    (tmp_path / "hard").hardlink_to(tmp_path / "secret")
    stego.load_model("gutenberg").file.write(tmp_path / "model")
    return tmp_path


def shell(line, folder):
    call = f"cd {shlex.quote(str(folder))} && {shlex.quote(sys.executable)} -m stego {line}"
    environment = os.environ | {"STEGO_PASSPHRASE": PASSPHRASE}
    return subprocess.run(call, shell=True, capture_output=True, text=True, env=environment, check=False)


@pytest.mark.parametrize(
    "line",
    [
        "hide secret --passphrase-file key -o ./secret",
        "hide secret --passphrase-file key -o symbolic",
        "hide secret --passphrase-file key -o hard",
        "hide secret --passphrase-file key -o key",
        "hide secret --passphrase-file key --model model -o model",
        "reveal secret --passphrase-file key -o secret",
        "train corpus.txt --method stbs -o corpus.txt",
        "train . --method stbs -o corpus.txt",
        "train corpus.txt --method stbs -o model",
    ],
)
def test_no_input_or_model_is_replaced(files, capsys, line):
    before = {path: path.read_bytes() for path in files.iterdir()}
    assert cli.main(line.split()) == cli.REFUSED
    assert "also an input" in (said := capsys.readouterr().err) or "already exists" in said
    assert {path: path.read_bytes() for path in files.iterdir()} == before


def test_the_library_replaces_no_model_either(files):
    with pytest.raises(stego.ModelError, match="already exists") as refusal:
        training.train(training.read_corpus("corpus.txt"), "model", method="stbs")
    assert refusal.value.field == "output"


def test_a_secret_is_its_owners_alone_even_in_a_file_that_existed(files):
    for name in ("cover", "out"):
        (files / name).write_text("old " * 1000)
        (files / name).chmod(0o644)
    assert cli.main(["hide", "secret", "--passphrase-file", "key", "-o", "cover"]) == 0
    assert cli.main(["reveal", "cover", "--passphrase-file", "key", "-o", "out"]) == 0
    assert (files / "out").read_text() == MESSAGE
    assert [(files / name).stat().st_mode & 0o777 for name in ("cover", "out")] == [0o644, 0o600]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("hide <&-", "Standard input is closed"),
        ("hide secret >&-", "Standard output is closed"),
        ("hide -o secret <secret", "also an input"),
        ("hide missing 2>&-", ""),
        ("hide missing 2>/dev/full", ""),
        ("models >/dev/full", "No space left"),
    ],
)
def test_redirections_end_in_one_line(files, line, says):
    result = shell(line, files)
    assert (result.returncode, result.stdout) == (cli.REFUSED, "")
    assert says in result.stderr and result.stderr.count("\n") <= 1


def test_a_command_between_files_needs_no_standard_stream(files):
    assert shell("hide secret -o cover <&- >&- 2>&-", files).returncode == 0
    assert stego.reveal((files / "cover").read_text(), PASSPHRASE) == MESSAGE
