"""CLLS: a character LSTM writes the cover, held to its corpus's words."""

from stego.methods.clls.model import CllsModel

__all__ = ["CllsModel"]
