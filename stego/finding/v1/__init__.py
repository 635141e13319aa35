"""Finding covers in format 1, which takes one search for each of its three methods."""
