"""Bot files: loading them, and playing them off. Only the command line comes here."""
