"""The server's small part in sealing and contacts: it hands out a page and files, and stores nothing."""
