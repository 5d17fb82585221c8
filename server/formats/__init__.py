"""Everything is stored in one of two shapes: as the entries of a log, or as a document."""
