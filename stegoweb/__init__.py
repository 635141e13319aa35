"""The site: pages, API and workers around the `stego` library."""
