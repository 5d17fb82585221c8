"""The page: its source, its catalogues, and in built/ what `make page` makes of the source."""
