"""This module makes and checks the server's secrets: codes, tokens and seeds.

A code is short, because people type it or read it aloud. A token proves who a player is. A seed
decides how a round is shuffled.
"""

import re
import secrets
from hashlib import sha256
from typing import Final

from engine.refusal import Refusal
from protocol.codes import TABLE_CODE_LENGTH as TABLE_CODE_LENGTH

# No two of these look alike, and of the letters that rhyme (B, C, D, E, G, P, T, V) one is left.
ALPHABET: Final = "AEFHKLNQRUWXY2345679"
INVITATION_LENGTH: Final = 6  # the end of a club's code, which a new link replaces
CLUB_CODE_LENGTH: Final = TABLE_CODE_LENGTH + INVITATION_LENGTH
SCREEN_CODE_LENGTH: Final = 6  # it works once, for minutes, and is typed on a remote control
PLAYER_CODE_LENGTH: Final = 15  # 64 bits, as it also seals the token that it hands over

_TOKEN: Final = re.compile(r"[A-Za-z0-9_-]{32}")


def new_code(length: int = TABLE_CODE_LENGTH) -> str:
    """Make a random code, of a table's length unless another is given."""
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def read_code(typed: str, length: int = TABLE_CODE_LENGTH) -> str | None:
    """Give a typed code as it was issued, or None if the text cannot be a code.

    Case, spaces and dashes do not matter.
    """
    code = "".join(char for char in typed.upper() if char.isalnum())
    return code if len(code) == length and all(char in ALPHABET for char in code) else None


def is_token(offered: str) -> bool:
    return bool(_TOKEN.fullmatch(offered))


def require_token(offered: str) -> None:
    """Raise a `Refusal` unless the text has the form of a token."""
    if not is_token(offered):
        raise Refusal("bad_message", "A token is 32 letters, digits, - and _.")


def token_for(offered: str | None) -> str:
    """Give the token that a client offered, or a new one.

    An offer is taken only if it has the form of our own tokens, so that a weak one never guards a
    seat.
    """
    return offered if offered and is_token(offered) else secrets.token_urlsafe(24)


def hashed(secret: str) -> str:
    """Give the id under which a secret is stored, from which the secret cannot be worked out."""
    return sha256(secret.encode()).hexdigest()[:32]


def new_seed() -> str:
    """Make 256 random bits, in hexadecimal."""
    return secrets.token_hex(32)


def new_id() -> str:
    """Make a short random id. It is for telling things apart, and is too short to be a secret."""
    return secrets.token_hex(6)


def from_seed(seed: str) -> tuple[str, str]:
    """Derive an id and a table's code, which are the same each time for the same seed.

    Neither gives the other away.
    """
    digest = sha256(seed.encode()).digest()
    code = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[-TABLE_CODE_LENGTH:])
    return digest[:6].hex(), code
