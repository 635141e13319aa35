"""Small random models of each family, with tokenisers built as the published ones are, as `transformers` saves them."""

import json
import re

import torch
import transformers
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers
from transformers.models.qwen2.tokenization_qwen2 import PRETOKENIZE_REGEX

from stego.formats.v2 import prompts

# Model-written.
PROMPTS = {
    "English": prompts.PROMPT + ":",
    "French": "À ma sœur : J'ai demandé, et c'est d'accord pour l'été. Qu'est-ce que j'apporte ?\n\nÀ un ami :",
    "Spanish": "A mi hermana: Mañana salgo temprano y llegaré al mediodía. ¿Qué quieres que lleve?\n\nA un amigo:",
    "Russian": "Сестре: Я спросила на работе, и в пятницу меня отпускают. Что тебе привезти?\n\nДругу:",
    "Hindi": "बहन को: मैंने दफ़्तर में पूछ लिया है, शुक्रवार को छुट्टी मिल जाएगी। मैं दोपहर तक पहुँच जाऊँगी।\n\nदोस्त को:",
    "Arabic": "إلى أختي: سألت في العمل ويمكنني أخذ إجازة يوم الجمعة. هل تريدين أن أحضر شيئا؟\n\nإلى صديق:",
    "Korean": "언니에게: 회사에 물어봤는데 금요일에 쉴 수 있대. 점심때쯤 도착할 거야.\n\n친구에게:",
}
LLAMA_3_ROPE = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "original_max_position_embeddings": 64}
FAMILIES = {
    "qwen2": ("qwen2", {"tie_word_embeddings": True, "rope_parameters": {"rope_theta": 1e6, "rope_type": "default"}}),
    "qwen3": ("qwen2", {"head_dim": 128, "rms_norm_eps": 1e-2}),
    "llama": ("llama3", {"rope_parameters": LLAMA_3_ROPE | {"low_freq_factor": 1.0, "high_freq_factor": 4.0}}),
    "mistral": ("sentencepiece", {}),
}
SIZES = {"hidden_size": 128, "intermediate_size": 200, "num_hidden_layers": 2, "num_attention_heads": 4}
VOCABULARY = 1000  # no multiple of 64, and more than the tokeniser has


def tokeniser(splitting):
    if splitting == "sentencepiece":
        made = Tokenizer(models.BPE(byte_fallback=True))
        made.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
        special = ["<s>", *(f"<0x{byte:02X}>" for byte in range(256))]
        trainer = trainers.BpeTrainer(vocab_size=900, special_tokens=special, limit_alphabet=120, show_progress=False)
        made.train_from_iterator(
            [*re.findall(r" ?[^\s.,?:]+|[.,?:]", " ".join(PROMPTS.values())), *".,?:" * 9], trainer
        )
        stated = json.loads(made.to_str())
        stated["added_tokens"] = stated["added_tokens"][:1]
        stated["pre_tokenizer"]["split"] = False
        return Tokenizer.from_str(json.dumps(stated))
    made = Tokenizer(models.BPE(ignore_merges=splitting == "llama3"))
    steps = [pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=splitting in ("gpt2", "smollm"))]
    if splitting == "smollm":
        steps.insert(0, pre_tokenizers.Digits(individual_digits=True))
    elif splitting != "gpt2":
        digits = r"|\p{N}{1,3}|" if splitting == "llama3" else r"|\p{N}|"
        steps.insert(0, pre_tokenizers.Split(Regex(PRETOKENIZE_REGEX.replace(r"|\p{N}|", digits)), "isolated"))
    made.pre_tokenizer, made.normalizer = pre_tokenizers.Sequence(steps), normalizers.NFC()
    letters = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=900, initial_alphabet=letters, show_progress=False)
    made.train_from_iterator([*PROMPTS.values(), "In 2024 or 1999, 2024 and 1999"], trainer)
    made.add_special_tokens(["<|endoftext|>"])
    return made


def network(family, **changes):
    settings = SIZES | {"num_key_value_heads": 2, "vocab_size": VOCABULARY, "bos_token_id": 0, "initializer_range": 0.1}
    config = transformers.AutoConfig.for_model(family, **settings | FAMILIES[family][1] | changes)
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config).requires_grad_(False)
    for name, tensor in model.named_parameters():
        if tensor.ndim == 1:  # they start as all ones or all zeros, which would hide a mistake
            tensor.normal_(1.0 if "norm" in name else 0.0, 0.3)
    return model


def save(folder, model, dtype=torch.bfloat16, shard="300KB"):
    """The model keeps the rounding that `dtype` gave it."""
    for tensor in model.parameters():
        tensor.data = tensor.data.to(dtype)
    model.save_pretrained(folder, max_shard_size=shard)
    model.float()
    tokeniser(FAMILIES[model.config.model_type][0]).save(str(folder / "tokenizer.json"))
    return folder


def writer(folder, family):
    """A model that ends its sentences, which a wholly random one rarely does in time."""
    model = network(family, tie_word_embeddings=False, num_hidden_layers=1, initializer_range=0.04)
    model.model.embed_tokens.weight[:, 0] = 1.0  # a constant input, whose weights in the head act as biases
    model.model.norm.weight[0] = 1.0
    model.lm_head.weight[:, 0] = 0.0
    for stop in ".?":
        model.lm_head.weight[tokeniser(FAMILIES[family][0]).token_to_id(stop), 0] = 0.3
    return save(folder, model)
