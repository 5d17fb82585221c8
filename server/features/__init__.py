"""Each folder here is one thing that the server offers. `server/app.py` puts them together.

A feature meets the rest of the server in up to three files, which have the same names everywhere:

- `commands.py` has a class whose `handlers` answer commands from a socket;
- `routes.py` has a function `routes`, which gives its HTTP routes by path;
- `jobs.py` has its background work.
"""
