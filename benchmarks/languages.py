"""How much longer a cover is for the same secret in another language: python -m benchmarks.languages

languages.tsv has everyday messages, model-written in four languages. Nothing was fitted to them.
"""

from pathlib import Path

import numpy as np

import stego
from benchmarks.measure import table
from stego import sealed


def main() -> None:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    languages, *messages = (line.split("\t") for line in lines)
    contact = stego.Identity.generate().contact(stego.Identity.generate().card)
    for kind, key in {"a passphrase": "plum river", "a contact": contact}.items():
        payloads = [[sealed.seal(secret, key) for secret in row] for row in messages]
        sizes = np.array([[len(payload) for payload in row] for row in payloads])
        covers = np.array([[len(sealed.write(payload).text) for payload in row] for row in payloads])
        figures = sizes.mean(0), (sizes / sizes[:, :1]).max(0), covers.mean(0), covers.sum(0) / covers[:, 0].sum()
        columns = ["secret", "payload bytes", "worst payload against English", "cover characters", "against English"]
        table(f"{len(messages)} messages under {kind}", columns, zip(languages, *figures, strict=True))


if __name__ == "__main__":
    main()
