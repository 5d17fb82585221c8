import sys


def show_progress(text: str) -> None:
    """One line that is rewritten in place, on a terminal only. Empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)
