"""The two shapes in which everything is stored: the entries of a log, and documents."""
