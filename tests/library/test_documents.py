"""Files from word processors: read, or refused by name."""

import io
import zipfile
import zlib

import pytest

import stego
from stego.corpus import docx, pdf

WORD = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>{}</w:body></w:document>'


def archive(content, name=docx.BODY, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as file:
        file.writestr(name, content)
    return data.getvalue()


def pdf_of(drawing, pages=1):
    stream = zlib.compress(drawing)
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 3 0 R/Resources<</Font<</F1 %s>>>>>>" % font
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (b" ".join(b"%d 0 R" % (4 + n) for n in range(pages)), pages),
        b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
        *[page] * pages,
    ]
    body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    return body + table + b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(body))


def test_docx():
    body = (
        '<w:p><w:pPr><w:tabs><w:tab w:pos="9"/></w:tabs></w:pPr><w:r><w:t>It’s l</w:t></w:r>'
        "<w:del><w:r><w:delText>oo</w:delText></w:r></w:del>"
        "<w:r><w:t>ate</w:t><w:br/><w:t>&amp; dark.</w:t></w:r></w:p>"
        "<w:p><w:r><w:t>Bye.</w:t></w:r></w:p>"
    )
    assert stego.decode_text(archive(WORD.format(body))) == "It’s late\n& dark.\n\nBye."


def test_rtf():
    source = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fswiss\fcharset0 Arial;}{\f1\fnil\fcharset204 Calibri;}}"
        rb"\f0 It\'92s {\f1\'e4\'e0} \u-10179?\u-8638?\par "
        rb'{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt Bye.}}}'
    )
    assert stego.decode_text(source) == "It’s да 🙂\nBye."


def test_pdf():
    drawing = b"BT /F1 12 Tf 72 720 Td (It\x92s late) Tj 0 -14 Td (and dark.) Tj ET"
    assert stego.decode_text(pdf_of(drawing)) == "It’s late\nand dark.\n"


REFUSED = {
    "PDF that is damaged": lambda: b"%PDF-1.7\nand nothing more",
    "PDF with no text": lambda: pdf_of(b"0 0 9 9 re f"),
    "PDF .* too large": lambda: pdf_of(b" " * (pdf.STREAM_BYTES + 1)),
    "RTF document that is damaged": lambda: rb"{\rtf1\uc a}",
    "DOCX document with no text": lambda: archive(WORD.format("<w:p/>")),
    "DOCX .* too large": lambda: archive(WORD.format(" " * docx.MOST_BYTES)),
    "DOCX that is damaged": lambda: archive(WORD.format("<w:t>Hello</w:t>"))[:-30],
    "DOCX that": lambda: archive('<!DOCTYPE d [<!ENTITY a "aaaa">]>' + WORD.format("<w:t>&a;</w:t>")),
    "DOCX": lambda: archive(WORD.format("<w:p>" * 999 + "<w:t>a</w:t>" + "</w:p>" * 999)),
    "ZIP": lambda: archive(WORD.format("<w:t>Hello</w:t>"), compression=zipfile.ZIP_BZIP2),
    "ZIP archive": lambda: archive("Hello", "note.txt"),
    "OpenDocument": lambda: archive("application/vnd.oasis.opendocument.text", "mimetype", zipfile.ZIP_STORED),
    r"\.doc": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "picture": lambda: b"\x89PNG\r\n\x1a\n",
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refusal_names_the_format(reason):
    with pytest.raises(stego.InputError, match=reason):
        stego.decode_text(REFUSED[reason]())


def test_a_pdf_that_would_take_hours_is_stopped(monkeypatch):
    monkeypatch.setattr(pdf, "SECONDS", 1)
    with pytest.raises(stego.InputError, match="PDF"):
        stego.decode_text(pdf_of(b"q Q " * 200_000, pages=5_000))
