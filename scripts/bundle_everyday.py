"""Make the three bundled files that come from the everyday corpus.

    python scripts/bundle_everyday.py CORPUS WEIGHTS_512 WEIGHTS_256 FOLDER

CORPUS has one message to a paragraph, as write_corpus.py writes it. The weights are the state of
`stego.methods.clls.training.network.FloatLstm` in safetensors, with the alphabet and the held-out bits in the metadata.
Sampling goes into two of the files, so each run gives other ids: the bundled files themselves can never be replaced.
"""

import sys
from dataclasses import replace
from pathlib import Path

import safetensors.torch

from stego.corpus.reading import Corpus
from stego.methods.clls.training import build, network, quantise
from stego.methods.clls.training.presets import PRESETS
from stego.methods.stbs.model import StbsModel
from stego.methods.stbs.training import build as stbs
from stego.progress import Reporter
from stego.store.file import ModelFile
from stego.writing.sampling import characters_per_byte

CREDIT = "Chat messages written by SmolLM2-1.7B-Instruct (Hugging Face, Apache License 2.0)"
HELD_OUT_ONE_IN = 100  # messages that the weights never saw
# Every word of the corpus is common enough to be in a fifth of it. The diagram's size decides its own share.
LSTM_ONE_IN, DIAGRAM_ONE_IN = 5, 6
# Secrets are less predictable than the corpus, which has no names and few rare words.
COMPRESSOR_TEMPERATURE = 1.3
CURLY = {"'": "’", '"': "“"}  # what phones type


def trained(path: Path) -> tuple[network.FloatLstm, str, float]:
    with safetensors.safe_open(path, "pt") as source:
        metadata = source.metadata()
    state = safetensors.torch.load_file(path)
    net = network.FloatLstm(len(metadata["alphabet"]), state["head.weight"].shape[1])
    net.load_state_dict(state)
    return net.eval(), metadata["alphabet"], float(metadata["bits"])


def part(messages: list[str], one_in: int) -> Corpus:
    learned = [message for number, message in enumerate(messages) if number % HELD_OUT_ONE_IN]
    return Corpus("everyday", CREDIT, ("\n\n".join(learned[::one_in]),))


def writer(messages: list[str], weights: Path) -> ModelFile:
    net, alphabet, bits = trained(weights)
    material = build.prepare(part(messages, LSTM_ONE_IN), "everyday", Reporter())
    if material.settings["alphabet"] != alphabet:
        raise SystemExit("The weights were trained on another corpus.")
    held_out = build.spelled(Corpus("", "", ("\n\n".join(messages[::HELD_OUT_ONE_IN]),)).paragraphs, alphabet)
    material = replace(material, held_out=network.held_out_windows(held_out[:100_000]))
    material.settings["about"]["characters"] = sum(map(len, messages))
    return build.finish(material, net, bits, PRESETS["everyday"].temperature, Reporter())


def diagram(messages: list[str]) -> ModelFile:
    file = stbs.build(part(messages, DIAGRAM_ONE_IN), "everyday-stbs", Reporter())
    return ModelFile(file.settings | {"characters_per_byte": characters_per_byte(StbsModel(file), 100)}, file.tensors)


def compressor(weights: Path, temperature: float = COMPRESSOR_TEMPERATURE) -> ModelFile:
    net, alphabet, _ = trained(weights)
    second_forms = "".join(CURLY.get(sign, sign.upper()) for sign in alphabet)
    settings = {"name": "compressor", "alphabet": alphabet, "second_forms": second_forms, "units": net.lstm.hidden_size}
    return ModelFile(settings, quantise.tensors(net) | {"exp": quantise.exp_table(temperature)})


def main(corpus: Path, large: Path, small: Path, folder: Path) -> None:
    messages = corpus.read_text("utf-8").strip().split("\n\n")
    for file in (compressor(small), diagram(messages), writer(messages, large)):
        file.write(folder / f"{file.settings['name']}.safetensors")
        print(file.settings["name"], file.id, file.size)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
