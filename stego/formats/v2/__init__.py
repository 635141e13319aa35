"""Format 2, in which every new cover is written. docs/format.md describes it."""
