"""This program checks a SQLite file, and prints `ok` or what is wrong with it.

`damage.py` runs it by its path, so it imports nothing of the server. It ends when its input is
closed.
"""

import os
import sqlite3
import sys
from threading import Thread


def verdict(uri: str) -> str:
    """Give `ok`, or SQLite's words for the first damage that it finds."""
    try:
        db = sqlite3.connect(uri, uri=True)
        return str(db.execute("PRAGMA quick_check(1)").fetchone()[0])
    except sqlite3.OperationalError:
        raise  # it could not be read, which is not damage
    except sqlite3.DatabaseError as error:
        return str(error)


def end_with_the_server() -> None:
    """Wait until the server's end of the pipe closes, and then end this process."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    Thread(target=end_with_the_server, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)
    print(verdict(sys.argv[1]), flush=True)
