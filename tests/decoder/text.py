"""Tidying, and format 2's sentences."""

import itertools
import re
import unicodedata

INVISIBLE = "[\0\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
PLAIN = {"[‘’‚‛′ʼʹ´‹›]": "'", "[“”„‟″«»〝〞]": '"', "[‐‑‒–—―−⁃﹘]": "-"}
WORD = r"[0-9A-Za-z\x80-\U0010ffff]+(?:'[0-9A-Za-z\x80-\U0010ffff]+)*"
category = unicodedata.ucd_3_2_0.category


def tidy(text):
    def plain(run):
        for fancy, sign in PLAIN.items():
            run = re.sub(fancy, sign, run)
        return run

    groups = itertools.groupby(re.sub(INVISIBLE, "", text), lambda sign: category(sign) == "Cn")
    runs = ((is_newer, "".join(run)) for is_newer, run in groups)
    return "".join(run if is_newer else plain(unicodedata.normalize("NFKC", plain(run))) for is_newer, run in runs)


def fold(text, words):
    folded = text.casefold()
    return folded if any("ı" in word for word in words) else re.sub("[ıi]\u0307|ı", "i", folded)


def spellings(text):
    text = re.sub("[؟፧]", "?", re.sub("[։۔।॥။።។。]", ".", tidy(text)))
    text = re.sub("[،፣]", ",", re.sub("[؛՝፤]", ";", text))
    text = "".join(sign if sign.isascii() or sign in "՚՛՜՞՟׳״" or category(sign)[0] in "LMN" else " " for sign in text)
    for body, stop in re.findall(rf"({WORD}[^.!?]*)([.!?]?)", text):
        spelled = re.sub(" (?=[,;:])", "", " ".join(re.findall(f"{WORD}|[,;:]", body)))
        yield spelled[:400] + (stop or ".")
