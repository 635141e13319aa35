"""From a user's files to prose that a model can learn from."""
