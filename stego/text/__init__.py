"""What survives a paste: the canonical form of text, and the way back to prose."""
