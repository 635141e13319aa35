"""A reveal tries every installed model, so tests keep theirs apart from a developer's large ones."""

import os

from platformdirs import user_cache_path

os.environ.setdefault("STEGO_HOME", str(user_cache_path("stegoweb") / "tests"))
