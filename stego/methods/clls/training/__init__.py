"""From a corpus to a CLLS model file."""

NEEDS = ("sklearn", "nltk", "torch")
