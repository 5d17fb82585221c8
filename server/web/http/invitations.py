"""These make a link easy to pass on: its QR code, and its preview in chat apps."""

from functools import lru_cache
from html import escape
from io import BytesIO
from typing import Final
from urllib.parse import parse_qsl, urlsplit

import segno

from server.codes import CLUB_CODE_LENGTH, PLAYER_CODE_LENGTH, TABLE_CODE_LENGTH, read_code

_LONGEST_LINK: Final = 200


def is_invitation(link: str) -> bool:
    """Say whether this is a short link with a table's, a club's or a player's code in it."""
    try:
        url = urlsplit(link)
    except ValueError:
        return False
    asked = dict(parse_qsl(url.query) + parse_qsl(url.fragment))
    lengths = {"table": TABLE_CODE_LENGTH, "move": PLAYER_CODE_LENGTH, "club": CLUB_CODE_LENGTH}
    return (
        len(link.encode()) <= _LONGEST_LINK
        and url.scheme in ("http", "https")
        and any(read_code(asked.get(name, ""), length) for name, length in lengths.items())
    )


@lru_cache(maxsize=64)
def qr_code(link: str) -> bytes:
    picture = BytesIO()
    # Naming the mask saves trying all eight, which would hold up every table.
    segno.make_qr(link, mask=2).save(picture, kind="svg", light="#fff", border=3, omitsize=True)
    return picture.getvalue()


def with_preview(page: bytes, base_url: str) -> bytes:
    """Put the preview picture's whole address into the page, as chat apps need."""
    return page.replace(
        b'content="preview.png"', f'content="{escape(base_url)}preview.png"'.encode()
    )
