"""Measuring what each command costs the server. `__main__.py` says how to run it."""
