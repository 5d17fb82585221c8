"""HTTP: the page, its files and the routes that only read."""
