"""A converted file, and what it writes from given bits, never change: covers depend on both."""

import json

import numpy as np
import pytest
import safetensors.numpy

import stego
from benchmarks.llm_random import made_up_vocabulary
from stego.formats.v2.bits import STREAM_BYTES
from stego.methods.base import Coding, Lane
from stego.methods.llm.conversion import config, vocabulary, weights
from stego.methods.llm.prose import Prose
from tests.library.checkpoints import LLAMA_3_ROPE, PRETOKENIZE_REGEX

CONFIG = {
    "model_type": "qwen3",
    "num_hidden_layers": 1,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 32,
    "hidden_size": 64,
    "intermediate_size": 100,
    "vocab_size": 500,
    "bos_token_id": 0,
    "rope_parameters": LLAMA_3_ROPE | {"low_freq_factor": 1, "high_freq_factor": 4},
}
ENGLISH, RUSSIAN = "This is what you and I said:", "Что тебе привезти? Другу:"
# By prompt: the id, and the sentence.
KNOWN = {
    ENGLISH: ("50207635ff9df038858ce39e59f10470", "A ca ew ai gq ah fi ex fi."),
    RUSSIAN: ("97eec0bbb27946e3ea3fe3a6130e2d62", "Э, Я ҷ ԋ г җ."),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Made without `tokenizers` or torch, whose next versions may draw other numbers."""
    folder = tmp_path_factory.mktemp("published") / "tiny"
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIG))
    pieces, merges = made_up_vocabulary(CONFIG["vocab_size"])
    letters = {byte: letter for letter, byte in vocabulary.spelling().items()}
    names = ["".join(letters[byte] for byte in piece) for piece in pieces]
    model = {"vocab": {name: n for n, name in enumerate(names)}, "merges": [[names[a], names[b]] for a, b in merges]}
    split = {"type": "Split", "behavior": "Isolated", "pattern": {"Regex": PRETOKENIZE_REGEX}}
    steps = {"pretokenizers": [split, {"type": "ByteLevel", "use_regex": False}]}
    (folder / "tokenizer.json").write_text(json.dumps({"model": model, "pre_tokenizer": steps}))

    chance, tensors = np.random.RandomState(0), {}
    for name, part in weights.parts(config.read(folder / "config.json")).items():
        tensors[name] = (chance.randint(-100, 100, part.shape) / 2048 + ("norm" in name)).astype(np.float32)
    # A constant input, with which the head favours short words and short sentences.
    tensors["model.embed_tokens.weight"][:, 0] = 8
    tensors["lm_head.weight"][:, 0] = [{b".": 0.5, b" ": 0.25}.get(piece, 0) for piece in pieces]
    safetensors.numpy.save_file(tensors, folder / "model.safetensors")
    return folder


@pytest.mark.parametrize("prompt", KNOWN, ids=["English", "Russian"])
def test_the_id_and_a_sentence_are_as_recorded(folder, tmp_path, prompt):
    model = stego.convert_model(folder, tmp_path / "tiny", prompt=prompt, temperature=1.3, cutoff=0.02)
    engine = model.engine("cpu")
    [written] = engine.write([Lane(engine.fresh, bytes(n * 37 % 256 for n in range(1, STREAM_BYTES + 1)))], Coding())
    assert (model.id, written.spelling) == KNOWN[prompt]


def test_words_that_end_alike_are_no_repeat_where_a_token_is_a_byte(folder, tmp_path):
    model = stego.convert_model(folder, tmp_path / "tiny", prompt=RUSSIAN)
    [space] = model.tokeniser.encode(b" ")

    def may_go_on(words):
        prose = Prose(model.rules, model.sampling, model.tokeniser.encode(words.encode()))
        return space in prose.table(np.zeros(model.transformer.vocabulary, np.int32), prose.allowed()).tokens

    assert may_go_on(" Мы читаем и думаем")
    assert not may_go_on(" Он и я тут были и я тут были и я тут были")
