"""`serve --share`: run a tunnel program that the host has installed, so friends anywhere can join.

The server downloads no program, and never makes a request to its own public address.
"""
