"""Sockets: the gate, a conversation, limits, and where a request comes from."""
