"""Apart from `server/codes.py`, which makes secrets, so that pure code can import it."""

from typing import Final

TABLE_CODE_LENGTH: Final = 10  # 43 bits. The part of a club's code that never changes is as long.
