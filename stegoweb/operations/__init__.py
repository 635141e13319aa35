"""For whoever runs the site: the server's command, start-up checks, health and metrics."""
