"""These packages work on a whole store: they back it up, restore it and migrate it."""
