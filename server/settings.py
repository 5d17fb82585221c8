"""The settings of `four-colors serve`. Each is a flag and a FOUR_COLORS_* variable."""

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from platformdirs import user_data_path

from server.table.draft import Timing

T = TypeVar("T")


class BadSetting(Exception):
    pass


def duration(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 10_000_000:
        raise ArgumentTypeError(f"must be a number from 0 to 10000000, not {text!r}")
    return value


def whole_number(low: int, high: int = 1_000_000_000) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and low <= int(text) <= high):
            raise ArgumentTypeError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return parse


def switch(text: str) -> bool:
    if text.lower() not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ArgumentTypeError(f"must be true or false, not {text!r}")
    return text.lower() in ("1", "true", "yes", "on")


def web_address(text: str) -> str:
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or url.query or url.fragment or not text.isprintable():
        raise ArgumentTypeError(f"must look like https://cards.example.org/, not {text!r}")
    return text.rstrip("/") + "/"


def _setting(default: T, parse: Callable[[str], T], help: str) -> T:
    return field(default=default, metadata={"parse": parse, "help": help})


@dataclass(frozen=True)
class Settings:
    host: str = _setting("", str, "the address to listen on; all interfaces if left out")
    port: int = _setting(8000, whole_number(0, 65535), "the port to listen on; 0 picks a free one")
    store: str = _setting(
        str(user_data_path("four-colors", appauthor=False) / "four-colors.db"),
        str,
        "a SQLite file, or memory",
    )
    public_url: str = _setting("", web_address, "the address to put in invitations")
    bot_delay: float = _setting(0.9, duration, "seconds that a bot waits before a move")
    call_seconds: float = _setting(3.0, duration, "time to call the last card")
    result_seconds: float = _setting(6.0, duration, "time that a result is shown")
    away_seconds: float = _setting(300.0, duration, "time away that counts as leaving")
    table_hours: float = _setting(24.0, duration, "time unused after which a table is deleted")
    unlimited: bool = _setting(False, switch, "lift the rate limits and the caps per address")
    max_frame_bytes: int = _setting(4096, whole_number(512), "size of a message from a client")
    max_queued_bytes: int = _setting(131072, whole_number(1024), "bytes queued for a slow client")
    max_watchers: int = _setting(20, whole_number(0, 1000), "watchers at one table")

    @classmethod
    def add_flags(cls, parser: ArgumentParser, *only: str) -> None:
        for setting in fields(cls):
            if only and setting.name not in only:
                continue
            parse, help = setting.metadata["parse"], setting.metadata["help"]
            if setting.default:
                help += f" (default: {setting.default})".replace("%", "%%")
            flag = "--" + setting.name.replace("_", "-")
            if parse is switch:
                parser.add_argument(flag, action=BooleanOptionalAction, help=help)
            else:
                parser.add_argument(flag, type=parse, help=help, metavar="VALUE")

    @classmethod
    def read(cls, flags: Namespace, environment: Mapping[str, str]) -> Self:
        """A flag wins over its variable. An empty variable counts as not set."""
        values: dict[str, Any] = {}
        for setting in fields(cls):
            variable = f"FOUR_COLORS_{setting.name.upper()}"
            if (given := getattr(flags, setting.name, None)) is not None:
                values[setting.name] = given
            elif text := environment.get(variable, "").strip():
                try:
                    values[setting.name] = setting.metadata["parse"](text)
                except ArgumentTypeError as error:
                    raise BadSetting(f"{variable} {error}") from None
        return cls(**values)

    @property
    def timing(self) -> Timing:
        return Timing(
            bot_delay=round(self.bot_delay * 1000),
            call=round(self.call_seconds * 1000),
            result=round(self.result_seconds * 1000),
            away=round(self.away_seconds * 1000),
            unused=max(1000, round(self.table_hours * 3_600_000)),
            between_lines=0 if self.unlimited else Timing().between_lines,
        )
