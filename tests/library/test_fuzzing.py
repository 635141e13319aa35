import subprocess
import sys

from tests.library import fuzzing
from tests.library.support import THOROUGH


def test_malformed_input_ends_only_in_stego_errors():
    rounds = 400 if THOROUGH else 20
    result = subprocess.run(
        [sys.executable, "-P", fuzzing.__file__, str(rounds)], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout[-100:] + result.stderr
    assert result.stdout.endswith(f"model_file {rounds - 1}\n")
