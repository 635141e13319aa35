"""The word lists of docs/format-models.md."""

from collections import Counter, defaultdict
from functools import cache

from tests.decoder.coder import Reader
from tests.decoder.model_file import bundled


@cache
def _language(name):
    """Each word's level; what follows each short context; and what follows each beginning, by count and by weight."""
    tensors = bundled("word-lists").tensors
    levels, word = {}, b""
    endings = tensors[f"{name}.endings"].tobytes().split(b"\0")
    for shared, ending, level in zip(tensors[f"{name}.shared"], endings, tensors[f"{name}.levels"], strict=True):
        word = word[:shared] + ending
        levels[word] = level
    counts, weights = defaultdict(Counter), defaultdict(Counter)
    for word, level in levels.items():
        whole = b"\0" + word + b"\0"
        for at in range(1, len(whole)):
            for start in {0, *range(max(0, at - 5), at)}:
                counts[whole[start:at]][whole[at]] += 1
            weights[whole[:at]][whole[at]] += int(tensors["weights"][level])
    return levels, dict(counts), dict(weights)


def _letter_table(name, size, start):
    _, counts, weights = _language(name)
    context, table = b"\0" + start, [2**16 // size] * size
    for length in range(1, min(5, len(context)) + 1):
        if seen := counts.get(context[-length:]):
            b = 4 * len(seen)
            table = [(2**16 * seen[s] + b * table[s]) // (seen.total() + b) + 1 for s in range(size)]
    if context in weights:
        table = [weights[context][s] + 250 * counts[context].total() * table[s] // 2**16 + 1 for s in range(size)]
    return table if start else [0, *table[1:]]


def decompress(body):
    file, reader = bundled("word-lists"), Reader(body)

    def learning(table):
        symbol = reader.read(table)
        table[symbol] += 64
        return symbol

    name = file.settings["languages"][reader.read([1] * len(file.settings["languages"]))]
    small, capitals = file.settings["alphabets"][name]
    pieces, escapes, shapes = (file.tensors[each].tolist() for each in ("pieces", "escapes", f"{name}.shapes"))
    text, piece, shape, since_word = "", 0, 0, "."
    while piece := learning(pieces[piece]):
        if piece == 1:
            word = b""
            while symbol := reader.read(_letter_table(name, len(small), word)):
                word += bytes([symbol])
            is_common = _language(name)[0].get(word, 0) >= 16
            shape = learning(
                shapes[3 if shape == 2 else 0 if set(since_word) & set(".!?\n") else 1 if is_common else 2]
            )
            text += "".join((capitals if shape == 2 or shape > at else small)[s] for at, s in enumerate(word))
            since_word = ""
        else:
            groups = [learning(table) for table in escapes] if piece == 2 else None
            text += chr(groups[0] << 14 | groups[1] << 7 | groups[2]) if groups else file.settings["marks"][piece - 3]
            since_word += text[-1]
    return text
