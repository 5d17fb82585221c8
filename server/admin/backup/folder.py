"""This module knows a folder of dated copies: what each is called, whose it is, and which may go.

A name such as `four-colors-3fa9c1-000012-2027-01-02-105059Z-auto-77b0e2.db` holds the store's name,
a digest of where the store is, a serial number, the time, the reason for the copy, and a digest of
the site's secret. The serial number gives the order, because a clock can be wrong.
"""

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Final, Literal, Self, TypeAlias

from server.settings import Settings
from server.settings.location import InFile, InRedis
from server.store.sqlite.file import sqlite_path

# Only "auto" copies count towards --backups-kept, so no other kind can push one out.
Reason: TypeAlias = Literal["auto", "extra", "upgrade", "manual"]

_TIME: Final = "%Y-%m-%d-%H%M%SZ"
_NAME: Final = re.compile(
    r"(?P<store>(?P<label>.+)-[0-9a-f]{6})-(?P<serial>[0-9]{6,})-(?P<at>[0-9-]{17}Z)"
    r"-(?P<reason>auto|extra|upgrade|manual)(-(?P<site>[0-9a-f]{6}))?\.(db|resp)"
)


@dataclass(frozen=True, order=True)
class Copy:
    """This is one dated copy, as its file's name describes it. A newer one sorts later."""

    serial: int
    at: float  # epoch seconds, by the clock of the time
    path: Path
    store: str
    label: str
    reason: str
    site: str

    @classmethod
    def named(cls, path: Path) -> Self | None:
        """Read a file's name. Give None for a file that Four Colors did not name."""
        if name := _NAME.fullmatch(path.name):
            with suppress(ValueError):
                at = datetime.strptime(name["at"], _TIME).replace(tzinfo=UTC).timestamp()
                whose = (name["store"], name["label"], name["reason"], name["site"] or "")
                return cls(int(name["serial"]), at, path, *whose)
        return None


def digest(text: str) -> str:
    """Give six digits that stand for a text in a file's name."""
    return sha256(os.fsencode(text)).hexdigest()[:6]


def redis_address(settings: Settings) -> str:
    """Give the URL of the store's Redis with no password, so that it can be shown or digested."""
    assert isinstance(settings.location, InRedis)
    return settings.location.without_secrets


class Folder:
    """This is a folder as one store sees it. Other stores, and strangers, may keep files there."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self.path, self.settings = path.absolute(), settings
        location = settings.location
        self.store_file = sqlite_path(location.path) if isinstance(location, InFile) else None
        if self.store_file:
            label, place = self.store_file.stem, str(self.store_file.resolve())
            # A relative path stays the same when the store and its folder are moved together.
            with suppress(ValueError):  # on Windows, two drives have none
                place = Path(os.path.relpath(place, path.resolve())).as_posix()
        else:
            label = f"redis-{settings.redis_prefix}"
            place = f"{redis_address(settings).rstrip('/')} {settings.redis_prefix}"
        self._label = re.sub(r"[^\w-]", "_", label)[:40]
        self.store = f"{self._label}-{digest(place)}"

    @classmethod
    def of(cls, settings: Settings) -> Self | None:
        """Give the folder for the server's own copies, or None if it has no such place."""
        return cls(settings.backup_folder, settings) if settings.backup_folder else None

    def copies(self) -> list[Copy]:
        """List the copies of every store, with the newest first."""
        try:
            with os.scandir(self.path) as entries:
                found = [Copy.named(Path(one)) for one in entries if one.is_file()]
        except (FileNotFoundError, NotADirectoryError):
            return []
        return sorted(filter(None, found), reverse=True)

    def restorable(self) -> list[Copy]:
        """List the copies from which this store could come back, with the newest first."""
        copies = [copy for copy in self.copies() if copy.path.suffix == ".db"]
        ours = [copy for copy in copies if copy.store == self.store]
        if ours or self.store_file:
            return ours
        # A Redis that replaces a lost one often has another address.
        return [copy for copy in copies if copy.label == self._label]

    def own(self, site: str) -> list[Copy]:
        """List the copies that the server made of this site in this store, with the newest first.

        Copies from before an upgrade name no site, and always count.
        """
        return [
            copy
            for copy in self.copies()
            if copy.store == self.store and (copy.reason == "upgrade" or copy.site == site != "")
        ]

    def next_path(self, reason: Reason, site: str = "", suffix: str = ".db") -> Path:
        """Name a new copy, with a serial number above all that are in the folder."""
        serial = max((copy.serial for copy in self.copies()), default=0) + 1
        when = datetime.fromtimestamp(time.time(), UTC).strftime(_TIME)
        name = "-".join(filter(None, (self.store, f"{serial:06}", when, reason, site)))
        return self.path / f"{name}{suffix}"

    def outdated(self, site: str) -> list[Copy]:
        """List the server's own copies that newer ones have replaced.

        The newest is never listed.
        """
        own, count = self.own(site), self.settings.backups_kept
        kept = [copy for copy in own if copy.reason == "auto"][:count]
        # The other kinds go in their turn, or an erased name would stay in them for ever.
        oldest = kept[-1].serial if len(kept) == count else 0
        for reason in ("extra", "upgrade"):
            kept += [copy for copy in own if copy.reason == reason and copy.serial > oldest][:1]
        return [copy for copy in own[1:] if copy not in kept]
