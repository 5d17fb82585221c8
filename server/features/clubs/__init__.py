"""This runs clubs for sockets and in the background. Their rules are in `server/game/club/`."""
