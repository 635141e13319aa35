import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import stego

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/stbs.md"])
def test_the_python_example_runs(page):
    example = blocks(page, "python")[0]
    assert "assert" in example
    exec(example, {})


def test_the_readme_cover_opens():
    assert stego.reveal(blocks("README.md", "text")[0], "correct horse") == "North gate, 9pm."


def test_the_readme_commands_run(tmp_path):
    script = next(block for block in blocks("README.md", "sh") if "stego hide" in block)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, check=True
    )
    assert result.stdout == b"North gate, 9pm.\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
