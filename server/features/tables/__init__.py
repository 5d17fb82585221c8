"""This runs tables for sockets. Their rules are in `server/game/table/`."""
