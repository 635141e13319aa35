"""Making model files from corpora."""

from stego.corpus.reading import Corpus, installed_corpora
from stego.methods.clls.training.presets import PRESETS
from stego.training.chats import read_corpus
from stego.training.trainer import start_strings, train

__all__ = ["PRESETS", "Corpus", "installed_corpora", "read_corpus", "start_strings", "train"]
