"""One folder for each thing that the server offers, with its commands, its routes and its jobs."""
