"""From a corpus to an STBS model file."""

NEEDS = ("sklearn", "nltk")
