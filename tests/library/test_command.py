import json
import os
import pty
import subprocess
import sys

import pytest

import stego
from tests.library.support import MESSAGE, PASSPHRASE, command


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
    assert set(listed) == {"gutenberg", "reviews", "smollm2-135m", "smollm2-360m", "smollm2-1.7b"}
    assert listed["gutenberg"]["size"] + listed["reviews"]["size"] <= 15_000_000
