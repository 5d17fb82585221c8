"""This layer keeps a log alive, whatever game is in it, and runs the background jobs.

A `Node` holds a `Room` for each log that is open. The room commits decisions through its `Replica`,
shows them to its `Audience`, and has a `Timer` and a `Recovery`. `worker.py` runs the jobs.
"""
