"""Mail, HTML, JSON, RTF and garbled text, read as lines."""

import json
import quopri
import subprocess
import sys
from email.message import EmailMessage

import pytest

from stego.finding.unwrapping import lines

TEXT = "It’s late, and the café is shut. " * 4 + "Come at 9:30 – or don’t."


def words(paste, quoted=False):
    return " ".join(word for line in lines(paste) if line.quoted == quoted for word in line.text.split())


def new_mail():
    mail = EmailMessage()
    mail["From"], mail["Date"], mail["Subject"] = "ida@example.org", "Sat, 2 Jan 2027 10:15:00 +0000", "Sunday"
    return mail


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_mail(encoding, charset, line_end):
    mail = new_mail()
    mail.set_content(TEXT, cte=encoding, charset=charset)
    assert words(mail.as_bytes().decode(charset).replace("\n", line_end)) == TEXT


def test_a_mail_gives_one_alternative_and_its_text_attachments():
    mail = new_mail()
    mail.set_content(TEXT, cte="base64")
    mail.add_alternative(f"<p>{TEXT}</p>", subtype="html")
    mail.add_attachment(b"\x89PNG" * 99, maintype="image", subtype="png")
    mail.add_attachment("Привет из Москвы.", charset="koi8-r", cte="base64", filename="note.txt")
    assert words(mail.as_string()) == TEXT + " Привет из Москвы."


def test_a_mail_in_html_alone():
    mail = new_mail()
    mail.set_content(f"<div>{TEXT}</div><blockquote>Are you up?</blockquote>", subtype="html", cte="base64")
    assert (words(mail.as_string()), words(mail.as_string(), quoted=True)) == (TEXT, "Are you up?")


def test_a_mailbox():
    mails = [new_mail(), new_mail()]
    for mail, text in zip(mails, ["First.", TEXT], strict=True):
        mail.set_content(text, cte="base64")
    mailbox = "\n".join(f"From ida@example.org Sat Jan  2 10:15:00 2027\n{mail.as_string()}" for mail in mails)
    assert words(mailbox) == "First. " + TEXT


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("charset=no-such-thing", "It=E2=80=99s late"),
        ("charset=iso-8859-1", "It=92s late"),
        ("charset=utf-8; format=flowed; delsp=yes", "It=E2=80=99s la=20\nte"),
    ],
)
def test_what_mail_programs_declare(parameters, body):
    mail = f"Content-Type: text/plain; {parameters}\nContent-Transfer-Encoding: quoted-printable\n\n{body}"
    assert words(mail) == "It’s late"


@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_a_bare_quoted_printable_body(charset):
    assert words(quopri.encodestring(TEXT.encode(charset)).decode()) == TEXT


@pytest.mark.parametrize(
    "header",
    [
        "-----Original Message-----\nFrom: Ren",
        "________________________________\nFrom: Ren <ren@example.net>\nSent: Saturday, January 2, 2027 10:15 AM",
        "Von: Ren\nGesendet: Samstag, 2. Januar 2027 10:15",
        "<hr><div><b>From:</b> Ren<br><b>Sent:</b> Saturday</div>",
    ],
)
def test_what_outlook_quotes(header):
    paste = f"{TEXT}\n\n{header}\n\nAre you up?"
    assert words(paste).rstrip(" _") == TEXT
    assert words(paste, quoted=True).endswith("Are you up?")


def test_a_mails_own_header_quotes_nothing():
    assert words(f"From: Ren\nSent: Saturday\n\n{TEXT}").endswith(TEXT)


def test_html_as_a_browser_shows_it():
    page = (
        "<!DOCTYPE html><html><head><title>Mail</title><style>p > b { color: red }</style></head><body>"
        "<!--[if mso]><p>Hidden</p><![endif]--><script>if (a < b) { say('<p>no</p>') }</script>"
        '<p title="a > b">It&rsquo;s l<b>at</b>e<br>and 1 < 2.<o:p></o:p></p>'
        "<blockquote><blockquote>Old.</blockquote>Newer.</blockquote>New.</body></html>"
    )
    assert (words(page), words(page, quoted=True)) == ("It’s late and 1 < 2. New.", "Old. Newer.")


@pytest.mark.parametrize("text", ["Ask <jo> or <ida@example.org> </3", "this&not that", "[1, 2] and more", "a=b, c=3D"])
def test_text_that_only_resembles_a_format(text):
    assert words(text) == text


@pytest.mark.parametrize(
    "paste",
    [
        json.dumps(TEXT),
        json.dumps({"id": 7, "result": {"covers": [TEXT]}}),
        json.dumps({"id": 7}) + "\n" + json.dumps({"text": TEXT}, ensure_ascii=False),
        json.dumps({"html": f"<p>{TEXT}</p>"}).replace("<", "\\u003c"),
        json.dumps({"sender_name": "Ida", "content": TEXT.encode().decode("latin-1")}),  # as Messenger exports it
    ],
    ids=["string", "nested", "lines", "html", "garbled"],
)
def test_json_by_its_strings(paste):
    assert words(paste) == TEXT


def test_a_piece_cut_out_of_json():
    assert TEXT in words(json.dumps({"id": 7, "text": TEXT})[5:])


@pytest.mark.parametrize("misread_as", ["cp1252", "latin-1", "mac_roman", "cp1251"])
def test_garbled_text(misread_as):
    text = "It’s “late” – don’t go…"
    assert words(text.encode().decode(misread_as, "ignore")) == text


def test_garbled_letters():
    assert words(TEXT.encode().decode("cp1252").encode().decode("latin-1")) == TEXT


@pytest.mark.parametrize("text", ["Déjà vu, “café”…", "AMANHÃ de manhã", "Привет, как дела?", "√2 ≈ 1,41"])
def test_sound_text_is_left_alone(text):
    assert words(text) == text


def test_rtf_pasted_as_text():
    assert words(r"{\rtf1\ansi{\fonttbl\f0\fswiss Arial;}\f0 It\'92s {\b late}\par and dark.}") == "It’s late and dark."


def test_a_clean_paste_imports_no_heavy_library():
    program = (
        "import sys; from stego.finding.unwrapping import lines; lines('It’s late.');"
        "print(*{'ftfy', 'pypdf', 'striprtf'} & set(sys.modules), end='')"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout == b""
