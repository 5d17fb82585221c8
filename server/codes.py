"""The secrets that the server makes up: table codes, tokens and seeds."""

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
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def read_code(typed: str, length: int = TABLE_CODE_LENGTH) -> str | None:
    """The code as issued, whatever its case, spaces and dashes; None if it cannot be one."""
    code = "".join(char for char in typed.upper() if char.isalnum())
    return code if len(code) == length and all(char in ALPHABET for char in code) else None


def is_token(offered: str) -> bool:
    return bool(_TOKEN.fullmatch(offered))


def require_token(offered: str) -> None:
    if not is_token(offered):
        raise Refusal("bad_message", "A token is 32 letters, digits, - and _.")


def token_for(offered: str | None) -> str:
    """The client's token if it has the form of ours, so that a weak one never guards a seat."""
    return offered if offered and is_token(offered) else secrets.token_urlsafe(24)


def hashed(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()[:32]


def new_seed() -> str:
    return secrets.token_hex(32)


def new_id() -> str:
    return secrets.token_hex(6)


def from_seed(seed: str) -> tuple[str, str]:
    """An id and a code that are the same each time. Neither gives the other away."""
    digest = sha256(seed.encode()).digest()
    code = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[-TABLE_CODE_LENGTH:])
    return digest[:6].hex(), code
