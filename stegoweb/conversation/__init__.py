"""The conversation page. Its work is done in the browser, so the server only hands it out."""
