"""Tables as the server runs them. Their rules are in `server/game/table/`."""
