"""This has the length of a code. Pure code cannot import `server/codes.py`, which makes them."""

from typing import Final

TABLE_CODE_LENGTH: Final = 10  # 43 bits. The part of a club's code that never changes is as long.
