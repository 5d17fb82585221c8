"""The people at a table or in a club, and all that is the same about them in both.

`state.py` has the roster itself. A seat, a place in the queue and every piece of history hold only
a person's id, so a rename changes one row and an erasure deletes one.
"""
