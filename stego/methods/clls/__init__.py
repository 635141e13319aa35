"""CLLS: a character LSTM writes the cover, held to its corpus's words."""
