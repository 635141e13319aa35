"""STBS at its defaults: length, copying and speed. Then the experiments of its paper."""

import statistics
import time

import markovify

import stego
from benchmarks import inputs, stbs_paper
from benchmarks.measure import race, table
from stego.corpus.prose import plain_words
from stego.formats.v1.text import spell
from stego.keys import Passphrase
from stego.methods.stbs.model import StbsModel
from stego.methods.stbs.training import build as markov
from stego.methods.stbs.wording import is_word, split
from stego.progress import Reporter
from stego.store import registry
from stego.store.file import ModelFile
from stego.training import read_corpus
from stego.writing.sampling import everyday_cover

MESSAGES = 60
COVERS = 500
LONGEST_COPY = 12  # words


def runs(text: str) -> set[int]:
    """A hash of each run of words that would be too long a copy. Search engines ignore case and punctuation."""
    words = list(filter(is_word, split(text)))
    return {hash(tuple(words[at : at + LONGEST_COPY + 1])) for at in range(len(words) - LONGEST_COPY)}


def markovify_words(rival: markovify.Text, count: int) -> None:
    while count > 0:
        count -= len((rival.make_sentence() or "").split())


def main() -> None:
    corpus, model = read_corpus("nltk:movie_reviews"), stego.load_model("reviews")
    hidden = [stego.hide(message, inputs.PASSPHRASE, model=model) for message in inputs.everyday(MESSAGES)]
    covers = [everyday_cover(model) for _ in range(COVERS)]
    published = runs(" ".join(corpus.documents))
    original = statistics.mean(published.isdisjoint(runs(text)) for text in covers)
    rows = [
        [f"median cover of {MESSAGES} everyday messages, characters", statistics.median(len(h.text) for h in hidden)],
        [f"of {COVERS} covers, those that copy no run of over {LONGEST_COPY} words", f"{original:.1%}"],
    ]
    table("STBS with the reviews model", ["", "measured"], rows)

    started = time.perf_counter()
    markov.build(corpus, "reviews", Reporter())
    building = time.perf_counter() - started

    # markovify finds sentences by their capitals, so it is given the corpus as typed prose.
    rival = markovify.Text(" ".join(spell(plain_words(part)).capitalize() for part in corpus.split()[0]))
    first = hidden[0]
    words = round(sum(c.characters for c in first.candidates) * len(first.text.split()) / len(first.text))
    message = inputs.everyday(1)[0]
    seconds = race(
        {
            "key": lambda: Passphrase(inputs.PASSPHRASE).derive(bytes(Passphrase.salt_bytes)),
            "hide": lambda: stego.hide(message, inputs.PASSPHRASE, model=model),
            "load": lambda: StbsModel(ModelFile.read(registry.BUNDLE / "reviews.safetensors")),
            "markovify": lambda: markovify_words(rival, words),
        }
    )
    pairs = [
        ("a whole default hide", seconds["hide"], "its key derivation alone", seconds["key"]),
        (f"markovify writing the candidates' {words:,} words", seconds["markovify"], "that hide", seconds["hide"]),
        ("building the model from a corpus in memory", building, "loading it", seconds["load"]),
    ]
    table("STBS speed", ["", "seconds", "against", "seconds", "ratio"], ([*pair, pair[1] / pair[3]] for pair in pairs))

    stbs_paper.main()


if __name__ == "__main__":
    main()
