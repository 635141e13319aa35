"""The text of a Word document, which is XML in a ZIP archive."""

import io
import zipfile
import zlib
from xml.parsers import expat

BODY = "word/document.xml"
MOST_BYTES = 8_000_000  # of XML, once unpacked
DEEPEST = 200  # elements within one another

# What these elements stand for. Deleted text and the codes of fields are in others, and are left out.
SIGNS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def plain_text(data: bytes) -> str | None:
    """None if it is damaged, too large, or some other archive."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Word uses no other compression, and zipfile cannot unpack the others a bounded piece at a time.
            if archive.getinfo(BODY).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return None
            with archive.open(BODY) as body:
                xml = body.read(MOST_BYTES + 1)
        return _text_of(xml) if len(xml) <= MOST_BYTES else None
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, RuntimeError, ValueError):
        return None


def _text_of(xml: bytes) -> str:
    pieces: list[str] = []
    path = [""]

    def start(name: str, _attributes: object) -> None:
        if len(path) > DEEPEST:
            raise ValueError("nested too deeply")
        path.append(name.rpartition(":")[2])

    def end(_name: str) -> None:
        name = path.pop()
        if name in SIGNS and path[-1] != "tabs":  # there, a tab is only a position on the ruler
            pieces.append(SIGNS[name])

    def characters(text: str) -> None:
        if path[-1] == "t":
            pieces.append(text)

    def doctype(*_: object) -> None:
        raise ValueError("entities can expand without bound, and Word declares none")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters, doctype
    parser.Parse(xml, True)
    return "".join(pieces).rstrip("\n")
