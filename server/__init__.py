"""The server: table life as pure code in `table`, and the shell that does the waiting."""
