"""`stego dataset` and `stego evaluate`. The library is imported only once one of them runs."""

import contextlib
import dataclasses
import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from stego import extras
from stego.cli import terminal
from stego.errors import InputError
from stego.methods import METHODS

if TYPE_CHECKING:
    from stego.research.evaluation import Evaluation
    from stego.research.intervals import Estimate

LARGEST_FILE = 200_000_000  # characters
PICTURES = (".png", ".svg", ".pdf")


def dataset_arguments(command: ArgumentParser) -> None:
    command.epilog = "The payloads are random bytes. The seed is used for nothing else, and no secret is hidden."
    command.add_argument("--count", type=int, required=True, metavar="N", help="covers; each has a control too")
    command.add_argument("--seed", type=int, required=True, metavar="S", help="the same one gives the same file")
    command.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the JSON Lines here")
    command.add_argument("--method", choices=list(METHODS))
    command.add_argument("--model", help="a name from 'stego models', or a model file")
    command.add_argument("--candidates", type=int, metavar="N", help="how many covers to choose each from")
    command.add_argument("--bits", type=int, metavar="S", help="use the papers' coder, with S bits to a symbol")
    command.add_argument("--optimal", action="store_true", help="stbs: the likeliest sentences, and a long serial")
    sizes = "of the payloads, in turn (default: 42, an everyday message)"
    command.add_argument("--bytes", type=int, nargs="+", dest="payload_bytes", metavar="N", help=sizes)
    command.add_argument("--no-controls", action="store_false", dest="controls", help="write the covers alone")
    command.add_argument("--jobs", type=int, metavar="N", help="processes (default: one for each core)")
    command.add_argument("--device", help="cpu (default), cuda or cuda:N")


def evaluate_arguments(command: ArgumentParser) -> None:
    command.epilog = 'A file is JSON Lines with a "text" and perhaps a "label" in each, or has one text to a line.'
    command.add_argument("file", nargs="?", metavar="FILE", help="a data set, or covers (default: standard input)")
    others = command.add_mutually_exclusive_group()
    others.add_argument("--controls", type=Path, metavar="FILE", help="use these controls, as they are")
    others.add_argument("--human", type=Path, metavar="FILE", help="cut controls as long as the covers from this text")
    names = "any of length, tf-idf, perplexity and transformer, with commas (default: all)"
    command.add_argument("--detectors", type=lambda given: given.replace(",", " ").split(), metavar="NAMES", help=names)
    command.add_argument("--judge", metavar="MODEL", help="for perplexity: a Hub name or a folder (default: GPT-2)")
    command.add_argument("--encoder", metavar="MODEL", help="to fine-tune: a Hub name or a folder (default: MiniLM)")
    command.add_argument("--plot", type=Path, dest="output", metavar="FILE", help=f"draw it: {', '.join(PICTURES)}")
    command.add_argument("--device", help="cpu (default), cuda or cuda:N")


def dataset(call: Namespace) -> None:
    from stego import research

    options = _given(call, "method", "model", "candidates", "bits", "optimal", "payload_bytes", "jobs", "device")
    progress = terminal.progress(call.quiet)
    rows = research.dataset(call.count, call.seed, controls=call.controls, progress=progress, **options)
    lines = (json.dumps(dataclasses.asdict(row)) + "\n" for row in rows)
    with contextlib.closing(rows):
        if call.output:
            with call.output.open("w", encoding="ascii", newline="\n", buffering=1) as file:
                file.writelines(lines)
            terminal.write("")  # clears the line of progress
        else:
            for line in lines:
                terminal.write(line)


def evaluate(call: Namespace) -> None:
    from stego.research import evaluation

    if call.output:
        _check_picture(call.output)
    covers, controls = _texts(call)
    options = _given(call, "detectors", "judge", "encoder", "device")
    result = evaluation.evaluate(covers, controls, progress=terminal.progress(call.quiet), **options)
    terminal.write(json.dumps(result.as_dict()) + "\n" if call.json else _tables(result))
    if call.output:
        from stego.research import plotting

        plotting.figure(result).savefig(call.output, dpi=110)


def _given(call: Namespace, *names: str) -> dict:
    return {name: getattr(call, name) for name in names if getattr(call, name) not in (None, [])}


def _check_picture(path: Path) -> None:
    """Before the detectors take their minutes."""
    extras.require("A plot", "matplotlib", extra="research")
    if path.suffix.lower() not in PICTURES:
        raise InputError(f"A plot's name ends in {', '.join(PICTURES)}.", field="output")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}. Name a file in a folder that exists.", field="output")


def _texts(call: Namespace) -> tuple[list[str], list[str]]:
    from stego.research import evaluation, reading, rows

    def content(file: str | Path | None) -> tuple[str, str]:
        name = "standard input" if file is None or str(file) == "-" else str(file)
        return terminal.read_text(file and str(file), LARGEST_FILE, f"texts in {name}", "Paste the texts"), name

    covers, controls = reading.both(*content(call.file))
    if call.controls:
        return covers, reading.texts(*content(call.controls), rows.CONTROL)
    if call.human:
        return covers, evaluation.passages_like(covers, reading.texts(*content(call.human), rows.CONTROL))
    if covers and not controls:
        raise InputError("There are covers but no controls. Give some with --controls or --human.", field="controls")
    return covers, controls


def _tables(result: "Evaluation") -> str:
    lines = [f"{'':<12} {'texts':>7}  {'median characters':<22} median perplexity"]
    for name, side in (("covers", result.covers), ("controls", result.controls)):
        perplexity = _interval(side.perplexity, ".1f") if side.perplexity else "not measured"
        lines.append(f"{name:<12} {side.count:>7,}  {_interval(side.characters, '.0f'):<22} {perplexity}")
    lines += ["", f"{'detector':<12} {'tested':>7}  {'accuracy':<22} AUC"]
    for name, found in result.detections.items():
        lines.append(f"{name:<12} {found.tested:>7,}  {_interval(found.accuracy, '.1%'):<22} {found.auc:.3f}")
    return "\n".join([*lines, "", "In brackets are 95% intervals. An accuracy of 50% is chance.", ""])


def _interval(estimate: "Estimate", style: str) -> str:
    return f"{estimate.value:{style}} ({estimate.low:{style}}-{estimate.high:{style}})"
