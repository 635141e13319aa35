"""Finding covers in format 2, which is the same search for every method."""
