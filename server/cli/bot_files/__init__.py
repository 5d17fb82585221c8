"""This package loads the bots that people write as Python files, and plays them.

`files.py` loads one, and `processes.py` supervises the processes in which they run. `bench.py` and
`contest.py` play with no server, and `live.py` plays at a real table. Only the command line comes
here: the server never runs a bot file.
"""
