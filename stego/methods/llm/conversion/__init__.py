"""From published weights to an exact model file."""
