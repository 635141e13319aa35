"""Jobs: the rows that record them, and the services that start and end them."""
