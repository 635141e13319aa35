"""STBS: a walk through a word Markov diagram, and a serial that says which bits go with which branch."""
