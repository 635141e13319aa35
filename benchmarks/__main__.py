"""Every benchmark, or those named. Each runs in a process of its own, and prints Markdown tables."""

import os
import subprocess
import sys
from pathlib import Path

from stego.training import installed_corpora

# A benchmark is a module here that can be run. The others are what they share.
MODULES = sorted(Path(__file__).parent.glob("[a-z]*.py"))
ALL = [path.stem for path in MODULES if '__name__ == "__main__"' in path.read_text("utf-8")]
CORPORA = ("gutenberg", "movie_reviews", "twitter_samples", "reuters", "abc")
TEXTS = ("HUMAN_CHAT", "EVERYDAY_CORPUS")  # see chat.py

if not set(sys.argv[1:]) <= set(ALL):
    sys.exit(f"The benchmarks are: {' '.join(ALL)}")
if not sys.argv[1:]:  # now, and not an hour into the run
    if lacking := [name for name in CORPORA if f"nltk:{name}" not in installed_corpora()]:
        sys.exit(f"The benchmarks need NLTK's corpora: python -m nltk.downloader {' '.join(lacking)}")
    if lacking := [name for name in TEXTS if name not in os.environ]:
        sys.exit(f"Set {' and '.join(lacking)}, as docs/covers.md describes.")
failed = [name for name in sys.argv[1:] or ALL if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"])]
sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
