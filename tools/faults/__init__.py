"""Play many tables over real sockets while breaking the servers, and check that nothing is lost."""
