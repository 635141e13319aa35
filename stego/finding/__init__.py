"""From pasted text to the payloads that it may hold. No key is needed for any of it."""
