"""What mail, chat, word processors and terminals do to a text on its way."""

import html
import json
import quopri
import re
import textwrap

WRITTEN = "Thanks for the photos from the weekend, they came out really well and the children loved them."


def curled(text, _):
    text = re.sub(r'(^|\s)"', r"\1“", text).replace('"', "”").replace("'", "’")
    return text.replace("...", "…").replace(" - ", " – ").replace("-", "‑")


def with_ligatures(text, _):
    return text.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ")


def with_invisibles(text, chance):
    return "\ufeff" + "".join(
        c + chance.choice("\u200b\u200d\u200e\xad\u2060\u202c") * (chance.random() < 0.05) for c in text
    )


def recased(text, chance):
    return chance.choice((str.upper, str.lower, str.title))(text)


def respaced(text, chance):
    return re.sub(" ", lambda _: chance.choice([" "] * 6 + ["  ", "\xa0", "\u2009", "\u3000", "\t"]), text)


def with_spaced_marks(text, chance):
    return re.sub(r"([,;:.!?]) ", chance.choice((r" \1 ", r"\1")), text)


def enclosed(text, chance):
    left, right = chance.choice(('""', "“”", "''", "``", "()", "**", "__", ("```\n", "\n```"), ("« ", " »")))
    return left + text + right


def in_chat(text, chance):
    stamps = (
        "[02/01/2027, 10:15:32] Ana: ",
        "02/01/2027, 10:15 - Mark Lee: ",
        "10:15 <jo> ",
        "Sam — Today at 9:41 AM\n",
        "Mum: ",
    )
    return chance.choice(stamps) + text + chance.choice(("", " 🙂", "\n[10:16] Kim: ok thanks"))


def in_letter(text, chance):
    above = (
        "Hi Bob,\n\n",
        "Dear Emma,\n",
        "Hello! ",
        f"Good morning.\n\n{WRITTEN}\n\n",
        "Here it is: ",
        "Subject: Notes\n\n",
    )
    below = ("\n\nBest,\nAlice", "\n-- \nSent from my phone", " Love, Jo", f"\n\n{WRITTEN}", "")
    return chance.choice(above) + text + chance.choice(below)


def wrapped(text, chance):
    width, indent = chance.randint(20, 120), chance.choice(("", "", "    ", "\t"))
    lines = (textwrap.wrap(line, width, break_long_words=False) or [""] for line in text.splitlines())
    return chance.choice(("\n", "\n", " \n", "\n\n")).join(indent + line for part in lines for line in part)


def cut_at_a_column(text, chance):
    width = chance.randint(20, 120)
    return "\n".join(line[at : at + width] for line in text.splitlines() for at in range(0, len(line) or 1, width))


def as_reply(text, chance):
    marks = chance.choice(("> ", ">", "> > ", ">> "))
    above = ("On Sat, 2 Jan 2027 at 10:15, Alice <alice@example.org> wrote:\n", "Got it.\n\nAlice wrote:\n", "")
    return chance.choice(above) + "\n".join(marks + line for line in text.splitlines())


def as_html(text, chance):
    body = html.escape(text).replace("\n", chance.choice(("<br>", "<br/>\n", "</p><p>"))).replace("\xa0", "&nbsp;")
    body = body.encode("ascii", "xmlcharrefreplace").decode().replace(" the ", " <b>the</b> ")
    return f'<html><head><style>p {{ color: red }}</style></head><body><p class="note">{body}</p></body></html>'


def as_mail_source(text, _):
    return quopri.encodestring(text.encode()).decode()


def as_json(text, _):
    return json.dumps({"text": text})


def garbled(text, _):
    return re.sub("[‘’“”–—…]", lambda mark: mark[0].encode().decode("cp1252", "ignore"), text)


def with_crlf(text, _):
    return text.replace("\n", "\r\n")


# In the order that they would happen. Of each group, one at most.
STAGES = (
    (recased,),
    (curled,),
    (with_ligatures,),
    (with_spaced_marks,),
    (respaced,),
    (with_invisibles,),
    (enclosed,),
    (in_chat, in_letter),
    (wrapped, wrapped, cut_at_a_column),
    (as_reply,),
    (as_html, as_html, as_mail_source, as_json, garbled),
    (with_crlf,),
)
CHANGES = list(dict.fromkeys(change for stage in STAGES for change in stage))


def travelled(text, chance, keep_case=False):
    """The text after a random mix of changes, and their names."""
    changes = [chance.choice(stage) for stage in STAGES[keep_case:] if chance.random() < 0.4]
    for change in changes:
        text = change(text, chance)
    return text, [change.__name__ for change in changes]
