"""Pastes of a megabyte that are made to be slow or to crash a parser.

In quadratic time each would take minutes or hours, so the test is that it ends. To see what each costs, run
`python -m tests.library.test_hostile_pastes`.
"""

import base64
import time

import pytest

import stego
from stego.finding.unwrapping import lines

END = "The last words."
SIZE = stego.limits.PASTE_BYTES - 100
MAIL = "MIME-Version: 1.0\n"
MULTIPART = MAIL + "Content-Type: multipart/mixed; boundary=b\n\n"


def filled(unit, before="", after=""):
    room = SIZE - len((before + after).encode())
    return before + unit * (room // len(unit.encode())) + after


def numbered(unit, before=""):
    text = before + "".join(unit(number) for number in range(SIZE // len(unit(0))))
    return text.encode()[:SIZE].decode(errors="ignore")


def nested_parts(depth):
    return MAIL + "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth))


def rows(row):
    """As many as are still read one by one."""
    return (row + "\n") * min(49_000 // (row.count("\n") + 1), SIZE // len(row.encode() + b"\n"))


PASTES = {
    "accents": lambda: "a" + "\u0301" * 240_000 + "\u0316" * 240_000,
    "new and old characters": lambda: filled("é🙂"),
    "every character": lambda: "".join(map(chr, range(0x10000, 0x10000 + SIZE // 4))),
    "spaces after a time": lambda: filled(" ", "    1:11:11", "x"),
    "one word": lambda: filled("a", "It was A " * 100),
    "short lines": lambda: filled("a\n"),
    "times": lambda: rows("1:11"),
    "indented times": lambda: rows("Ana\n  1:11\nhello"),
    "times in a row": lambda: rows("1:11 " * 4),
    "stamps": lambda: rows("[1/1, 1:11] A: b/c"),
    "some stamps": lambda: rows("[1:11] A: b\nA — 1:11\nA  1:11"),
    "Discord headings": lambda: rows("A — 1:11\n1/1"),
    "almost headings": lambda: rows("—  , [1:11] " * 8),
    "labels": lambda: rows("A: b"),
    "reactions": lambda: rows("A — 1:11\nb\n" + ":a:1" * 25 + "x"),
    "reply marks": lambda: filled("> "),
    "quoted lines": lambda: rows("> From: 1:11"),
    "open tags": lambda: filled("<a ", "<p>"),
    "fewer open tags": lambda: filled("<a " + "b" * 25, "<p>"),
    "open attributes": lambda: filled("<a b='" + "c" * 20, "<p>"),
    "attributes": lambda: filled("b ", "<p><a ", ">"),
    "quotes in a tag": lambda: filled("='=\"", "<p><a "),
    "open comments": lambda: filled("<!--" + " " * 20, "<p>"),
    "comment ends": lambda: filled("-->", "<p>"),
    "marked sections": lambda: filled("<![x" + " " * 20, "<p>"),
    "endless tags": lambda: filled("<p>"),
    "as many tags as are parsed": lambda: '<p class="a b c">x&lt;' * 44_900,
    "nested quotes": lambda: filled("<blockquote>" + "a\n" * 6),
    "nested names": lambda: filled('<div class="from_name">a'),
    "open script": lambda: filled("</scrip" + " " * 20, "<p><script>"),
    "entities": lambda: filled("&lt;a"),
    "different entities": lambda: numbered(lambda n: f"&#{n}; "),
    "almost entities": lambda: filled("&aa", "<p>"),
    "escaped ampersands": lambda: filled("amp;", "&"),
    "long entity": lambda: filled("9", "<p>&#", ";"),
    "JSON escapes": lambda: filled("\\na"),
    "nested JSON": lambda: filled("["),
    "JSON lists": lambda: filled("[[]],", "[", "0]"),
    "JSON strings": lambda: filled('"a",', "[", "0]"),
    "JSON objects": lambda: filled('{"from":1},', "[", "0]"),
    "JSON documents": lambda: filled("{}"),
    "JSON number": lambda: filled("9", "[", "]"),
    "JSON messages": lambda: filled('{"from":"a","text":"b"}'),
    "JSON messages of HTML": lambda: '{"from":"a","text":"<p>a<p>b<p>Ã©<p>&amp;lt;"}' * 10_000,
    "MIME parts": lambda: filled("--b\n\n" + "a" * 80 + "\n", MULTIPART),
    "nested MIME parts": lambda: nested_parts(15_000),
    "lines in nested parts": lambda: nested_parts(8) + "\n" + "--b and some more text\n" * 39_000,
    "nested mails": lambda: "Content-Type: message/rfc822\n\n" * 15_000,
    "mailbox": lambda: filled("From a Mon 1\n" + MAIL + "\n" + "a" * 80 + "\n"),
    "headers": lambda: MAIL + "To: someone@example.org\n" * 39_000,
    "parameters": lambda: filled(";", MAIL + 'Content-Type: text/plain; a="'),
    "mixed parameters": lambda: MAIL + "Content-Type: text/plain; charset*=a; charset*0=b\n\nc",
    "punycode": lambda: filled("a", MAIL + "Content-Type: text/plain; charset=punycode\n\n-"),
    "base64": lambda: MAIL + "Content-Transfer-Encoding: base64\n\n" + base64.b64encode(b"<a " * 240_000).decode(),
    "quoted-printable": lambda: filled("=C3=A9="),
    "garbled": lambda: filled("Ã©a"),
    "garbled in many ways": lambda: numbered(lambda n: "Ã©Ã" * 7 + chr(0x100 + n % 9000) + " "),
    "RTF text": lambda: filled("a", r"{\rtf1 \u8217?"),
    "RTF groups": lambda: filled("{", r"{\rtf1"),
    "RTF fonts": lambda: filled(r"\f1\fcharset1 ", r"{\rtf1{\fonttbl"),
    "RTF links": lambda: filled(r'{\field{\*\fldinst{HYPERLINK "', r"{\rtf1"),
    "RTF bytes": lambda: filled(r"\'e9", r"{\rtf1"),
    "RTF picture": lambda: filled("a", r"{\rtf1{\pict\bin1 "),
    "RTF numbers": lambda: r"{\rtf1\uc\u9999999999?}",
}
# What follows these is inside a group or a header, which is not shown.
HIDE_THE_END = {"RTF fonts", "RTF links", "RTF picture", "base64"}


@pytest.mark.parametrize("name", PASTES)
def test_it_ends_and_the_rest_is_kept(name):
    found = lines(f"{PASTES[name]()}\n\n{END}")
    assert name in HIDE_THE_END or END in "".join(line.text for line in found)
    assert sum(len(line.text) for line in found) <= 2 * SIZE


def test_ligatures_count_as_the_letters_they_stand_for():
    with pytest.raises(stego.LimitError):
        lines(filled("ﷺ"))


if __name__ == "__main__":
    import tracemalloc

    for name, make in PASTES.items():
        paste, started = make(), time.process_time()
        lines(paste)
        seconds = time.process_time() - started
        tracemalloc.start()
        lines(paste)
        print(f"{seconds:5.2f} s {tracemalloc.get_traced_memory()[1] / 1e6:4.0f} MB  {name}", flush=True)
        tracemalloc.stop()
