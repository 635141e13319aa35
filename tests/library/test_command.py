import json
import os
import pty
import subprocess
import sys

import pytest

import stego
from stego import cli
from tests.library.support import BUNDLED, MESSAGE, PASSPHRASE, cheap_keys, command  # noqa: F401


@pytest.mark.parametrize("secret", ["  héllo 👋\r\n".encode(), bytes(range(256))])
def test_pipes_carry_exact_bytes_on_any_console(secret):
    hidden = command("hide", data=secret, PYTHONIOENCODING="ascii")
    assert (hidden.returncode, hidden.stderr) == (0, b"")
    assert command("reveal", data=hidden.stdout, PYTHONIOENCODING="ascii").stdout == secret


def test_files_as_windows_saves_them(tmp_path):
    (tmp_path / "key").write_text("pässword\r\n", "utf-16")
    (tmp_path / "cover").write_text(stego.hide(b"\0\xff", "pässword").text, "utf-16")
    command("reveal", tmp_path / "cover", "--passphrase-file", tmp_path / "key", "--output", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == b"\0\xff"
    assert (tmp_path / "out").stat().st_mode & 0o077 == 0


def test_the_serial_goes_to_standard_error():
    hidden = command("hide", "--method", "stbs", data=MESSAGE.encode())
    serial = hidden.stderr.decode().removeprefix("Serial number: ").strip()
    revealed = json.loads(command("reveal", "--json", "--serial", serial, data=hidden.stdout).stdout)
    assert (revealed["secret"], revealed["method"]) == (MESSAGE, "stbs")


@pytest.mark.parametrize(
    ("arguments", "passphrase", "status", "says"),
    [
        (["hide"], PASSPHRASE, 1, "secret is empty"),
        (["hide", "/dev/zero"], PASSPHRASE, 1, "32 KiB"),
        (["reveal", "/dev/zero"], PASSPHRASE, 1, "limit"),
        (["hide", "missing.txt"], PASSPHRASE, 1, "missing.txt"),
        (["hide", __file__], None, 1, "STEGO_PASSPHRASE"),
        (["hide", "--passphrase", "x"], None, 2, "never from an argument"),
        (["models", "install"], None, 2, "take a model"),
        ([], None, 2, "required"),
    ],
)
def test_refusals_and_wrong_calls(arguments, passphrase, status, says):
    result = command(*arguments, passphrase=passphrase)
    assert (result.returncode, result.stdout) == (status, b"")
    assert says in result.stderr.decode() and b"Traceback" not in result.stderr


def test_a_terminal_is_not_given_escapes():
    leader, follower = pty.openpty()
    cover = stego.hide("a\x1b]0;title\x07é", PASSPHRASE).text.encode()
    environment = os.environ | {"STEGO_PASSPHRASE": PASSPHRASE, "PYTHONIOENCODING": "ascii"}
    subprocess.run([sys.executable, "-m", "stego", "reveal"], input=cover, stdout=follower, env=environment, check=True)
    assert os.read(leader, 1000) == b"a\\x1b]0;title\\x07\\xe9\r\n"


@pytest.mark.parametrize(
    ("arguments", "heavy"), [(["--help"], ["torch", "numba", "numpy"]), (["hide"], ["torch", "django"])]
)
def test_the_command_imports_only_what_it_needs(arguments, heavy):
    result = command(*arguments, data=b"x", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in result.stderr.decode().splitlines()}
    assert result.returncode == 0 and "stego.cli" in imported
    assert imported.isdisjoint(heavy)


def test_models_are_listed():
    listed = {row["name"]: row for row in json.loads(command("models", "--json").stdout)}
    assert set(listed) == {*BUNDLED, "smollm2-135m", "smollm2-360m", "smollm2-1.7b"}
    assert all(listed[name]["installed"] for name in BUNDLED)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, cheap_keys):  # noqa: F811
    """The command in this process, on a file that holds the text. Gives its status and both streams."""
    monkeypatch.setenv("STEGO_PASSPHRASE", PASSPHRASE)

    def run_on(text, *arguments):
        (tmp_path / "input").write_text(text, "utf-8")
        return cli.main([*map(str, arguments), str(tmp_path / "input")]), *capsys.readouterr()

    return run_on


def test_a_sentence_is_rewritten_without_the_passphrase(run, monkeypatch):
    _, result, _ = run(MESSAGE, "hide", "--json", "--candidates", 2)
    sentences = json.loads(result)["sentences"]
    monkeypatch.delenv("STEGO_PASSPHRASE")
    assert [line.split(None, 1) for line in run(result, "rewrite")[1].splitlines()] == [
        [str(number), sentence] for number, sentence in enumerate(sentences, 1)
    ]
    offered = json.loads(run(result, "rewrite", "--sentence", 2, "--offer", "--json")[1])
    assert offered and sentences[1] not in offered
    for own in (offered[0], "Zoë gets in at 9:30."):
        result = run(result, "rewrite", "--sentence", 2, "--text", own, "--json")[1]
        assert json.loads(result)["sentences"][:2] == [sentences[0], own]
        assert stego.reveal(json.loads(result)["text"], PASSPHRASE) == MESSAGE
    status, cover, _ = run(result, "rewrite", "--sentence", 1)
    assert status == 0 and not cover.startswith(sentences[0])
    assert stego.reveal(cover, PASSPHRASE) == MESSAGE


@pytest.mark.parametrize("result", ["A cover alone.", "{}", "[1]", '{"draft": {"options": {"x": 1}}}'])
def test_only_a_whole_result_is_rewritten(run, result):
    status, printed, said = run(result, "rewrite", "--sentence", 1)
    assert (status, printed, said.count("\n")) == (cli.REFUSED, "", 1)


def test_every_secret_of_a_thread_is_shown(run):
    new, old = (stego.hide(secret, PASSPHRASE, candidates=4).text for secret in ("Gate two.", "Gate one."))
    thread = f"{new}\n\nAna wrote:\n> {old}\n"
    status, printed, said = run(thread, "reveal")
    assert status == 0 and printed.index("Gate two.") < printed.index("Gate one.") and "--number" in said
    lines = map(json.loads, run(thread, "reveal", "--json")[1].splitlines())
    assert [(line["secret"], line["quoted"]) for line in lines] == [("Gate two.", False), ("Gate one.", True)]
    assert run(thread, "reveal", "--number", 2)[:2] == (0, "Gate one.")
    assert run(thread, "reveal", "--number", 3)[:2] == (cli.REFUSED, "")
