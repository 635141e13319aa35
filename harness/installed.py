"""Tries an installed copy of the product: `python -m harness.installed FOLDER_OF_ITS_COMMANDS`."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from .site import Site, environment
from .visitor import Visitor

SECRET, PASSPHRASE = "Meet me at the north gate at 9pm.", "plum river stone"


def main(programs: Path, folder: Path) -> None:
    # Nothing may come from the checkout.
    apart = {"PYTHONPATH": "", "PATH": programs}

    def stego(*arguments: str, given: str) -> str:
        env = environment(STEGO_PASSPHRASE=PASSPHRASE, **apart)
        command = [programs / "stego", *arguments]
        return subprocess.check_output(command, input=given, text=True, env=env, cwd=folder)

    with Site(folder, [programs / "stegoweb"], **apart) as site:
        visitor = Visitor(site)
        for method in ("clls", "stbs"):
            hidden = json.loads(stego("hide", "--json", "--method", method, given=SECRET))
            assert visitor.reveal(hidden["text"], PASSPHRASE, serial=hidden["serial"] or "").decode() == SECRET
            hidden = visitor.hide(SECRET, PASSPHRASE, method=method)
            serial = ["--serial", hidden["serial"]] if hidden["serial"] else []
            assert stego("reveal", *serial, given=hidden["text"]) == SECRET
        for page in ("/", "/reveal/", "/history/", "/accounts/login/", "/api/docs"):
            files = re.findall(r'"(/static/[^"]+)"', visitor.get(page).raise_for_status().text)
            assert files, page
            for file in files:
                visitor.get(file).raise_for_status()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
