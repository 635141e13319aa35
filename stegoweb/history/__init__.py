"""Each visitor's past jobs: listing, exporting and expiring them."""
