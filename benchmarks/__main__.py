"""Every benchmark, or those named. Each runs in a process of its own, and prints Markdown tables."""

import subprocess
import sys

from stego.training import installed_corpora

ALL = (
    "clls_speed",
    "rates",
    "languages",
    "clls_paper",
    "stbs",
    "llm",
    "llm_tokens",
    "llm_whole",
    "site_speed",
    "first_hide",
    "detection",
    "paths",
    "scaling",
    "history",
    "load",
)
CORPORA = ("gutenberg", "movie_reviews", "twitter_samples", "reuters", "abc")

if lacking := [name for name in CORPORA if f"nltk:{name}" not in installed_corpora()]:
    sys.exit(f"The benchmarks need NLTK's corpora: python -m nltk.downloader {' '.join(lacking)}")
failed = [name for name in sys.argv[1:] or ALL if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"])]
sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
