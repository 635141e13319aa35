"""The site's language models and their pools of start strings."""
