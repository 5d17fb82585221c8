"""This module prints text that may hold players' names or paths, in any script."""

import sys


def print_names(text: str) -> None:
    """Print a text, with a question mark for each character that the output cannot take.

    A pipe on Windows cannot take every name.
    """
    encoding = sys.stdout.encoding  # a Windows pipe cannot take every name
    print(text.encode(encoding, "replace").decode(encoding))
