"""From a payload to a cover. No key is needed for any of it."""
