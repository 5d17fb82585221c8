"""The use cases: what each command from a socket does."""
