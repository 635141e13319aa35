"""Each method ties a model to the coder and chooses among its candidates."""
