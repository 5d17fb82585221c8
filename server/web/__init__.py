"""Sockets: accepting them, their limits, and where a request comes from."""
