"""This serves HTTP: the page, its files, and the routes that features supply, which only read."""
