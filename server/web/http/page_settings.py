"""What the operator has chosen, written into the page so that it costs no request."""

from hashlib import sha256
from html import escape

import msgspec

from server.game.table.policy import SOLO
from server.settings import Settings


def described(page: bytes, settings: Settings, languages: list[str]) -> bytes:
    site = {
        "name": settings.site_name,
        "languages": languages,
        "contact": settings.contact,
        "chat": settings.chat,
        "leaderboard": settings.leaderboard,
        "push": settings.push,
        "openTables": settings.open_tables,
        "reports": bool(settings.operator_password),
        "tableHours": settings.table_hours,
        "soloDays": settings.table_hours * SOLO.kept / 24,
        "replayDays": settings.replay_days,
        "clubDays": settings.club_days,
        "backupHours": settings.backup_hours * settings.backups_kept * settings.backs_up,
    }
    text = page.decode()
    for place in ("<title>{}</title>", '"Play {} with me"') if settings.site_name else ():
        text = text.replace(place.format("Four Colors"), place.format(escape(settings.site_name)))
    described = f'<meta name="site" content="{escape(msgspec.json.encode(site).decode())}">'
    return text.replace("<title>", f"{described}\n<title>", 1).encode()


def tagged(page: bytes, *served_with: object) -> tuple[bytes, str]:
    """The page with a digest of itself, by which a cached copy can tell that it is out of date."""
    tag = sha256(repr((page, served_with)).encode()).hexdigest()[:10]
    return page.replace(b"<title>", f'<meta name="tag" content="{tag}">\n<title>'.encode(), 1), tag
