"""Where downloaded and computed files are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def home() -> Path:
    return Path(os.environ.get("STEGO_HOME") or user_cache_path("stegoweb"))
