"""All that can never change, because covers already sent depend on it."""
