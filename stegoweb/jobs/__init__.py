"""Jobs: the rows that record them, the services that start and end them, and the workers that run them."""
