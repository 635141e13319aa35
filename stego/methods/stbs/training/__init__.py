"""From a corpus to an STBS model file."""
