"""`stego models convert`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import stego
from stego import limits
from stego.cli import terminal

OPTIONS = ("output", "name", "temperature", "cutoff", "prompt_file")


def add_options(command: ArgumentParser) -> None:
    summary = "MODEL is a folder, or a Llama, Qwen or Mistral model on the Hugging Face Hub, such as Qwen/Qwen3-0.6B."
    group = command.add_argument_group("convert", summary)
    group.add_argument("-o", "--output", type=Path, metavar="FILE", help="the model file to write")
    group.add_argument("--name", help="default: the file's")
    group.add_argument(
        "--temperature",
        type=float,
        metavar="T",
        help=f"higher makes covers shorter and odder (default: {limits.TEMPERATURE.default})",
    )
    group.add_argument(
        "--cutoff",
        type=float,
        metavar="P",
        help=f"leave out tokens less than P times as likely as the best (default: {limits.CUTOFF.default})",
    )
    group.add_argument(
        "--prompt-file",
        type=Path,
        metavar="FILE",
        help="the text that every message continues, in the language that covers should be in (default: English chat)",
    )


def check_options(call: Namespace) -> None:
    if call.action != "convert" and any(getattr(call, name) is not None for name in OPTIONS):
        call.fail("only 'convert' takes --output, --name, --temperature, --cutoff and --prompt-file")
    if call.action == "convert" and (call.output is None or call.folder):
        call.fail("use it as: stego models convert MODEL_OR_FOLDER -o FILE")


def convert(call: Namespace) -> "stego.Model":
    prompt = call.prompt_file and terminal.read_text(call.prompt_file, limits.PROMPT_CHARACTERS, "prompt")
    options = {name: getattr(call, name) for name in ("name", "temperature", "cutoff")}
    model = stego.convert_model(
        call.model, call.output, prompt=prompt, progress=terminal.progress(call.quiet), **options
    )
    if not call.quiet:
        terminal.say(f"It writes like this: {model.sample()}")
        terminal.say(f"Hide and reveal with --model {call.output}. The receiver needs the same file.")
    return model
