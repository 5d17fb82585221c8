"""These are the settings of `four-colors serve`. Each is a flag and a FOUR_COLORS_* variable."""

import os
from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace, _ActionsContainer
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from ipaddress import IPv4Network, IPv6Network
from itertools import chain
from pathlib import Path
from typing import Any, Final, Self, TypeVar

from platformdirs import user_data_path

from server.errors import UserError
from server.game.table.draft import Timing
from server.settings.location import InFile, InRedis, Location, locate
from server.settings.values import (
    duration,
    folder_path,
    host_name,
    host_names,
    hours_apart,
    is_in_use,
    key_prefix,
    networks,
    one_of,
    password,
    short_text,
    store_location,
    switch,
    timeout,
    tunnel_name,
    unquoted,
    web_address,
    web_addresses,
    whole_number,
)
from server.settings.word_list import word_list

T = TypeVar("T")

_METAVARS: Final = {
    "backup_dir": "FOLDER",
    "blocked_words": "FILE",
    "bot_delay": "SECONDS",
    "contact": "TEXT",
}


class BadSetting(UserError):
    """A setting has a value that cannot be used. The message names it, and says why."""


def _setting(default: Any, parse: Callable[[str], T], help: str) -> T:
    """Declare a field of `Settings`, with the function that reads its text and its line of help."""
    return field(  # type: ignore[no-any-return]
        default=default, metadata={"parse": parse, "help": help}
    )


def _default_store() -> str:
    """Name a file in the user's data folder or, for an account with no home, the working one."""
    name, home = "four-colors.db", os.path.expanduser("~")
    try:
        folder = user_data_path("four-colors", appauthor=False)
    except RuntimeError:
        return name
    return name if folder.is_relative_to(home) and not os.path.isdir(home) else str(folder / name)


def _variable(setting: str, environment: Mapping[str, str]) -> tuple[str, str]:
    """Give the name of the variable that holds a setting, and its text, which may be empty."""
    name = f"FOUR_COLORS_{setting.upper()}"
    given = environment.get(name, "").strip()
    text = given if setting == "store" and is_in_use(given) else unquoted(given)
    # Kubernetes puts tcp://… in FOUR_COLORS_PORT when a service is called four-colors.
    if setting == "port" and (not text or text.startswith("tcp://")):
        return "PORT", unquoted(environment.get("PORT", "").strip())
    return name, text


@dataclass(frozen=True, repr=False)  # the store may hold a password
class Settings:
    """This holds everything that a host can choose.

    `read` checks each value. The constructor checks nothing.
    """

    host: str = _setting("", host_name, "the address to listen on; all interfaces if left out")
    port: int = _setting(8000, whole_number(0, 65535), "the port to listen on; 0 picks a free one")
    store: str = _setting(
        _default_store(),
        store_location,
        "a SQLite file, memory, or a redis://, rediss:// or redis+sentinel:// URL",
    )
    backup_dir: str = _setting(
        "", folder_path, "where back-ups go; for SQLite, backups beside the store if left out"
    )
    backup_hours: float = _setting(24.0, hours_apart, "time between two back-ups")
    backups_kept: int = _setting(7, whole_number(0, 10_000), "back-ups to keep; 0 makes none")
    start_empty: bool = _setting(False, switch, "begin a new site, though a lost one has back-ups")
    share: str = _setting("", tunnel_name, "run a tunnel, so that friends anywhere can join")
    public_url: str = _setting(
        "", web_address, "the address to put in invitations, such as your proxy's"
    )
    lan_links: bool = _setting(True, switch, "put this machine's network address in invitations")
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = _setting(
        (), networks, "your proxy's or tunnel's addresses, with commas between them"
    )
    allowed_origins: tuple[str, ...] = _setting(
        (), web_addresses, "other sites that may open sockets"
    )
    public_metrics: bool = _setting(False, switch, "let everyone read /metrics")
    redis_prefix: str = _setting("four-colors", key_prefix, "the start of every key in Redis")
    node_seconds: float = _setting(6.0, timeout, "silence after which a node counts as dead")
    log_level: str = _setting("info", one_of("info", "warning", "error"), "info, warning or error")
    log_format: str = _setting("text", one_of("text", "json"), "text or json")
    site_name: str = _setting("", short_text, "a name for this site, in place of Four Colors")
    contact: str = _setting("", short_text, "how players can reach you, for the privacy page")
    operator_password: str = _setting("", password, "turns on the operator's page, at /operator")
    blocked_words: tuple[str, ...] = _setting(
        (), word_list, "a file of words to refuse, one a line"
    )
    chat: bool = _setting(True, switch, "let players type; without it they have the reactions")
    leaderboard: bool = _setting(True, switch, "keep a leaderboard")
    push: bool = _setting(True, switch, "send notifications to the browsers that ask for them")
    push_hosts: tuple[str, ...] = _setting(
        (), host_names, "push services besides the browsers' own"
    )
    open_tables: bool = _setting(False, switch, "seat strangers together")
    bot_delay: float = _setting(0.9, duration, "seconds that a bot waits before a move")
    call_seconds: float = _setting(3.0, duration, "time to call the last card")
    result_seconds: float = _setting(6.0, duration, "time that a result is shown")
    away_seconds: float = _setting(300.0, duration, "time away that counts as leaving")
    table_hours: float = _setting(24.0, duration, "time unused after which a table is deleted")
    club_days: float = _setting(180.0, timeout, "time unused after which a club is deleted")
    replay_days: float = _setting(7.0, duration, "time that a replay is kept; 0 keeps none")
    unlimited: bool = _setting(False, switch, "lift the rate limits and the caps per address")
    max_frame_bytes: int = _setting(4096, whole_number(512), "size of a message from a client")
    max_queued_bytes: int = _setting(131072, whole_number(1024), "bytes queued for a slow client")
    max_watchers: int = _setting(20, whole_number(0, 1000), "watchers at one table")
    max_tables: int = _setting(50_000, whole_number(1), "tables in the store")
    max_clubs: int = _setting(10_000, whole_number(1), "clubs in the store")
    max_players: int = _setting(1_000_000, whole_number(1), "players in the store")
    max_replays: int = _setting(200_000, whole_number(1), "replays in the store")
    join_seconds: float = _setting(10.0, timeout, "time for a new socket to join a table")
    messages_per_second: int = _setting(30, whole_number(1), "messages from one socket")
    sockets_per_address: int = _setting(200, whole_number(1), "sockets from one address")
    requests_per_minute: int = _setting(6000, whole_number(100), "HTTP requests from one address")
    tables_per_hour: int = _setting(600, whole_number(1), "new tables from one address")
    clubs_per_hour: int = _setting(20, whole_number(1), "new clubs from one address")
    wrong_codes_per_hour: int = _setting(300, whole_number(1), "wrong codes from one address")
    write_mb_per_minute: int = _setting(30, whole_number(1), "megabytes written for one address")
    stored_mb_per_address: int = _setting(80, whole_number(1), "megabytes kept for one address")

    @classmethod
    def add_flags(cls, parser: _ActionsContainer, *names: str) -> None:
        """Give a command the flags for these settings. A flag that is left out reads as None."""
        for name in names:
            setting = cls.__dataclass_fields__[name]
            parse, help = setting.metadata["parse"], setting.metadata["help"]
            if setting.default:
                default = "on" if parse is switch else str(setting.default).removesuffix(".0")
                help += f" (default: {default})".replace("%", "%%")
            flag = "--" + name.replace("_", "-")
            if parse is switch:
                parser.add_argument(flag, action=BooleanOptionalAction, help=help)
            elif parse is tunnel_name:
                metavar = "tailscale|cloudflare"
                parser.add_argument(
                    flag, type=parse, nargs="?", const="auto", help=help, metavar=metavar
                )
            elif parse is host_names:
                parser.add_argument(flag, type=parse, nargs="+", help=help, metavar="HOST")
            else:
                metavar = _METAVARS.get(name) or name.rpartition("_")[2].upper()
                is_count = setting.type is int and name != "port"
                parser.add_argument(
                    flag, type=parse, help=help, metavar="N" if is_count else metavar
                )

    @classmethod
    def read(cls, flags: Namespace, environment: Mapping[str, str]) -> Self:
        """Make the settings from a command's flags and the environment, or raise `BadSetting`.

        A flag wins over its variable. An empty variable counts as not set.
        """
        values: dict[str, Any] = {}
        for setting in fields(cls):
            variable, text = _variable(setting.name, environment)
            if (given := getattr(flags, setting.name, None)) is not None:
                values[setting.name] = tuple(chain(*given)) if isinstance(given, list) else given
            elif text:
                try:
                    values[setting.name] = setting.metadata["parse"](text)
                except ArgumentTypeError as error:
                    raise BadSetting(f"{variable} {error}") from None
        return cls(**values)

    @cached_property
    def location(self) -> Location:
        """This says what kind of store `store` names, so that no other code reads that text."""
        return locate(self.store)

    @property
    def backup_folder(self) -> Path | None:
        """This is where back-ups go. A memory store has no such folder, nor a Redis by default."""
        match self.location:
            case InFile(path):
                folder = self.backup_dir or os.path.join(os.path.dirname(path), "backups")
            case InRedis() if self.backup_dir:
                folder = self.backup_dir
            case _:
                return None
        return Path(os.path.expanduser(folder))

    @property
    def backs_up(self) -> bool:
        """Say whether the server makes back-ups by itself."""
        return bool(self.backups_kept and self.backup_folder)

    @property
    def timing(self) -> Timing:
        """These are the settings that a table goes by, in milliseconds."""
        return Timing(
            bot_delay=round(self.bot_delay * 1000),
            call=round(self.call_seconds * 1000),
            result=round(self.result_seconds * 1000),
            away=round(self.away_seconds * 1000),
            unused=max(1000, round(self.table_hours * 3_600_000)),
            replay=round(self.replay_days * 86_400_000),
            between_lines=0 if self.unlimited else Timing().between_lines,
        )
