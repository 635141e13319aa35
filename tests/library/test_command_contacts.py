"""`stego contacts`, `--to`, `--from` and `--with-name`."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import stego
from stego.cli import main
from stego.formats.v2 import cards
from stego.keys.book import Book
from tests.library.support import MESSAGE, PASSPHRASE, command


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setenv("STEGO_CONTACTS", str(tmp_path / "book"))
    monkeypatch.setenv("STEGO_PASSPHRASE", PASSPHRASE)
    monkeypatch.chdir(tmp_path)
    return Book()


@pytest.fixture
def ana(book):
    """Ana's key for writing to the book's owner."""
    identity = stego.Identity.generate()
    book.add("Ana", identity.card)
    return identity.contact(book.identity().card)


@pytest.fixture
def run(capfd):
    """The command in this process, which saves loading the models for each call."""

    def call(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        return capfd.readouterr()

    return call


def new_card():
    return stego.Identity.generate().card


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "stego", *arguments], text=True, **options)


def test_cards_are_swapped_checked_and_removed(book, run):
    assert "No contacts yet" in run("contacts").err and not book.folder.exists()
    first, again = run("contacts", "card"), run("contacts", "card")
    assert first.out == again.out and "backup" in first.err and not again.err

    ana = stego.Identity.generate()
    words = ana.contact(first.out).check_words
    assert run("contacts", "add", "Ana", ana.card).out == run("contacts", "check", "ana").out == f"{words}\n"
    assert run("contacts").out == f"Ana  {ana.card}\n"
    for arguments in (["--json"], ["--json", "list"], ["list", "--json"]):
        assert json.loads(run("contacts", *arguments).out) == [{"name": "Ana", "card": ana.card, "check_words": words}]
    assert ana.card in run("contacts", "remove", "Ana").err
    assert run("contacts").out == ""


def test_the_documented_examples_run(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "conversation.md").read_text("utf-8")
    script, example = (page.split(f"```{language}\n")[1].split("```")[0] for language in ("sh", "python"))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, check=True)
    bens_words, anas_words, secret = result.stdout.decode().splitlines()
    assert (bens_words, secret) == (anas_words, "North gate, 9pm.")
    exec(example, {})


def test_a_thread_says_who_wrote_each_secret(ana, run, tmp_path):
    (tmp_path / "secret").write_text(MESSAGE)
    mine = run("hide", "secret", "--to", "Ana").out
    assert stego.reveal(mine, ana) == MESSAGE
    hers = stego.hide("Yes.\n--- Secret 3 of 3, from you, to Ana ---", ana).text
    (tmp_path / "thread").write_text(f"{mine}\n{hers}")

    assert run("reveal", "thread", "--from", "Ana").out.splitlines() == [
        "--- Secret 1 of 2, from you, to Ana ---",
        f"  {MESSAGE}",
        "",
        "--- Secret 2 of 2, from Ana ---",
        "  Yes.",
        "  --- Secret 3 of 3, from you, to Ana ---",
    ]
    assert run("reveal", "thread", "--from", "Ana", "--number", 1) == (MESSAGE, "From you, to Ana.\n")
    lines = run("reveal", "thread", "--from", "Ana", "--json").out.splitlines()
    assert [json.loads(line)["is_mine"] for line in lines] == [True, False]


def test_a_files_name_is_said_and_never_written_to(ana, run, tmp_path):
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent" / "plan.txt").write_text("Nine.")
    assert stego.reveal(run("hide", "sent/plan.txt", "--to", "Ana").out, ana) == "Nine."
    run("hide", "sent/plan.txt", "--to", "Ana", "--with-name", "-o", "cover")

    assert "'plan.txt'" in run("reveal", "cover", "--from", "Ana", "-o", "saved").err
    assert json.loads(run("reveal", "cover", "--from", "Ana", "--json").out)["name"] == "plan.txt"
    assert (tmp_path / "saved").read_text() == "Nine."
    assert {path.name for path in tmp_path.iterdir()} == {"book", "sent", "cover", "saved"}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["contacts", "add", "Ben", new_card()[:-1]], "Copy it again"),
        (["contacts", "add", "Ben", cards.spell(bytes(32))], "no safe key"),
        (["contacts", "add", "Ana", new_card()], "add --replace"),
        (["contacts", "remove", "Ben"], "no contact named 'Ben'"),
        (["contacts", "restore", __file__], "not a backup"),
        (["contacts", "backup", "-o", "missing/backup"], "Cannot write missing/backup"),
        (["contacts", "backup", "-o", "book/contacts.json", "--replace"], "would be lost"),
        (["hide", __file__, "--to", "Ana", "-o", "book/contacts.json"], "would be lost"),
        (["hide", __file__, "--to", ""], "no contact named ''"),
        (["reveal", __file__, "--from", "Ben"], "no contact named 'Ben'"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_refusal_says_why_and_loses_nothing(ana, book, run, arguments, says):
    before = book.file.read_bytes()
    result = run(*arguments, status=1)
    assert says in result.err and not result.out
    assert book.file.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "says"),
    [(["hide", "--with-name"], b"needs a FILE"), (["hide", "--to", "Ana", "--passphrase-file", "x"], b"not allowed")],
)
def test_wrong_calls(arguments, says):
    result = command(*arguments)
    assert result.returncode == 2 and says in result.stderr


def test_a_changed_card_is_taken_with_replace(ana, book, run):
    card = new_card()
    run("contacts", "add", "Ana", card, "--replace")
    assert book.contact("Ana").card == card


def test_a_backup_moves_an_identity_and_never_silently_replaces_one(ana, run, tmp_path, monkeypatch):
    card, listed = run("contacts", "card").out, run("contacts").out
    run("contacts", "backup", "-o", "backup")
    assert "already exists" in run("contacts", "backup", "-o", "backup", status=1).err
    (tmp_path / "cut").write_text((tmp_path / "backup").read_text()[:-9])
    (tmp_path / "wrong").write_text("another passphrase")

    monkeypatch.setenv("STEGO_CONTACTS", str(tmp_path / "other"))
    other = run("contacts", "card").out
    assert "damaged" in run("contacts", "restore", "cut", status=1).err
    assert "does not open" in run("contacts", "restore", "backup", "--passphrase-file", "wrong", status=1).err
    assert "another identity" in run("contacts", "restore", "backup", status=1).err
    assert run("contacts", "card").out == other
    assert run("contacts", "restore", "backup", "--replace").out == card
    assert run("contacts").out == listed


def test_files_are_their_owners_alone(book, tmp_path):
    for arguments in (["card"], ["backup", "-o", "backup"]):
        assert start("contacts", *arguments, umask=0).wait() == 0
    assert book.file.exists() and (tmp_path / "backup").exists()
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []


def test_commands_at_once_lose_no_contact(book):
    adding = [start("contacts", "add", name, new_card()) for name in "ABCD"]
    assert [process.wait() for process in adding] == [0] * 4
    assert list(book.contacts()) == list("ABCD")


def test_a_write_that_runs_out_of_room_leaves_the_book_whole(ana, book):
    before, files = book.file.read_bytes(), set(book.folder.iterdir())

    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    arguments = ("contacts", "add", "Ben", new_card())
    adding = start(*arguments, preexec_fn=leave_little_room, stderr=subprocess.PIPE, env=environment)
    assert "Nothing was changed" in adding.communicate()[1] and adding.returncode == 1
    assert (book.file.read_bytes(), set(book.folder.iterdir())) == (before, files)


def test_a_folder_that_cannot_be_used_is_named(book, run):
    book.folder.write_text("a file stands in its place")
    assert str(book.folder) in run("contacts", "card", status=1).err
