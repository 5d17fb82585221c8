"""Replay files: reading one, checking it, and turning it into views."""
