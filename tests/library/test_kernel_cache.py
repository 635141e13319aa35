import ast
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stego.backends import kernel_cache
from stego.progress import Reporter
from stego.store import precompiling

PACKAGE = kernel_cache.ROOT / "stego"
PROBE = """
from stego.backends.ops import kernel
from stego.middle import NUMBER

@kernel
def answer():
    return NUMBER

print(answer(), sum(answer.stats.cache_hits.values()))
"""


def copy_with_probe(folder):
    """The package, with a kernel whose constant comes from two imports away."""
    copy = shutil.copytree(PACKAGE, folder / "stego", ignore=shutil.ignore_patterns("__pycache__", "bundled"))
    (copy / "probe.py").write_text(PROBE)
    (copy / "middle.py").write_text("from stego import far\nNUMBER = far.NUMBER")
    (copy / "far.py").write_text("NUMBER = 1")
    return copy


def probe(copy, **environment):
    """What the kernel returns, and whether it came from the cache."""
    call = [sys.executable, "-B", "-c", "import stego.probe"]
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | environment
    answer, hits = subprocess.check_output(call, cwd=copy.parent, env=environment).split()
    return int(answer), bool(int(hits))


def test_a_kernel_is_compiled_again_only_when_what_it_imports_changes(tmp_path):
    copy = copy_with_probe(tmp_path)
    assert probe(copy) == (1, False)
    (copy / "unrelated.py").write_text("NUMBER = 3")
    assert probe(copy) == (1, True)
    (copy / "far.py").write_text("NUMBER = 2")
    assert probe(copy) == (2, False)
    assert len(list(copy.rglob("*.nbc"))) == 1


def test_compiling_is_announced_and_loading_from_disk_is_not(tmp_path):
    copy = copy_with_probe(tmp_path)
    script = "import stego\nwith stego.announcing_compiles(lambda progress: print(progress.stage)): import stego.probe"
    call = [sys.executable, "-B", "-c", script]
    options = {"cwd": copy.parent, "env": os.environ | {"NUMBA_CACHE_DIR": ""}, "text": True}
    assert [subprocess.check_output(call, **options).count("Compiling") for _ in range(2)] == [1, 0]


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    copy = copy_with_probe(tmp_path)
    blocked = copy / "__pycache__"
    blocked.touch()  # a file where a folder is wanted stops even root
    assert probe(copy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (1, False)


def parsed_imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"The kernels' cache does not follow the relative import in {path}."
            is_package = kernel_cache.ROOT.joinpath(*node.module.split(".")).is_dir()
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if is_package and importlib.util.find_spec(inner) else node.module


def test_the_key_follows_every_import_in_the_package():
    for path in PACKAGE.rglob("*.py"):
        modules = [name for name in parsed_imports(path) if name.split(".")[0] == "stego"]
        files = {Path(importlib.util.find_spec(name).origin) for name in modules}
        assert files <= kernel_cache.imported_files(path), path


def test_what_a_download_compiles_meanwhile_runs():
    subprocess.run([sys.executable, "-c", precompiling.SCRIPT], cwd=kernel_cache.ROOT, check=True)


def test_a_download_says_that_it_waits_for_compiling_and_cancelling_ends_the_wait(monkeypatch):
    def cancel(progress):
        raise InterruptedError(progress.stage)

    monkeypatch.setattr(precompiling, "SCRIPT", "import time; time.sleep(3600)")
    with pytest.raises(InterruptedError, match="Compiling"), precompiling.compiling_meanwhile(Reporter(cancel)):
        pass
