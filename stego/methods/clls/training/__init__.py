"""From a corpus to a CLLS model file."""
