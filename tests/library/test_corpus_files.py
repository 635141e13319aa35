"""Files as people have them: in any encoding, from Project Gutenberg, or in a script without spaces."""

import pytest

import stego
from stego import training
from tests.library.support import french_corpus

RUSSIAN = "Вчера мы гуляли по городу и видели старый дом у реки. " * 8
JAPANESE = "今日は天気がいいので、公園に散歩に行きました。\n" * 8
STORY = "The old miller walked down to the river.\n\nHis dog was asleep."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8_r"),
        (RUSSIAN, "utf-16"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "utf-16"),
        ("Wczoraj poszliśmy na spacer wzdłuż rzeki i widzieliśmy żółty dom. " * 5, "cp1250"),
        ("Χθες περπατήσαμε στην πόλη και είδαμε ένα παλιό σπίτι. " * 5, "cp1253"),
        (french_corpus(20), "cp1252"),
        ("pässword", "cp1252"),
        ("mañana será otro día", "cp1252"),
        ("x#$%^&*!@~|§¶ €€ 👋", "utf-16"),
        ("pässword", "utf-32"),
        ("a+b-c+AGE-", "ascii"),
        ("krsxaedzpgmwps€n", "utf-8"),
        ("", "utf-8"),
    ],
    ids=lambda value: value[:9],
)
def test_text_is_read_exactly(text, encoding):
    assert stego.decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (french_corpus(2).encode() + b"\nC\x92est fini.", "line 4"),
        (b"Mostly plain words. " * 500 + "A café, don’t.\nIt".encode() + b"\x92s over.", "line 2"),
        ("пароль для друга".encode("cp1251"), "encoding"),
        (bytes(range(256)) * 4, "not plain text"),
        (b"PK\3\4\0\0", "not plain text"),
    ],
    ids=["stray byte", "stray byte in English", "too short to tell", "binary", "zip"],
)
def test_what_cannot_be_read_is_refused(data, says):
    with pytest.raises(stego.InputError, match=says):
        stego.decode_text(data)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK 12 ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK 12 ***",
        ),
        ("***START OF THIS PROJECT GUTENBERG EBOOK THE MILL***", "End of Project Gutenberg's The Mill, by A. Writer"),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*", "End of the Project Gutenberg Etext of The Mill"),
    ],
)
@pytest.mark.parametrize("books", [1, 2])
def test_project_gutenbergs_header_and_licence_are_left_out(tmp_path, start, end, books):
    book = f"This eBook is for the use of anyone.\n{start}\n{STORY}\n{end}\nYou may ask for a refund.\n"
    (tmp_path / "book.txt").write_text(book * books, newline="\r\n")
    assert training.read_corpus(tmp_path).documents == ("\n\n".join([STORY] * books),)


@pytest.mark.parametrize("text", [JAPANESE * 50, "今天天气很好。\n" * 500, "apple\npear\n" * 500], ids=len)
def test_a_corpus_without_spaces_is_refused(tmp_path, text):
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    with pytest.raises(stego.CorpusError, match="spaces"):
        training.read_corpus(tmp_path)
