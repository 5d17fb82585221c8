"""This is `four-colors serve`, which reads the settings and starts the server."""

import io
import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from typing import Final

from server.cli import version
from server.cli.serving import serve_until_stopped
from server.process import runtime
from server.process.logs import log_to_stderr
from server.settings import Settings

ROOMY = 10_240  # enough for 2,500 tables
FLAGS: Final = {
    "what most hosts need": "share port store public_url trusted_proxies",
    "back-ups": "backup_dir backup_hours backups_kept start_empty",
    "a community's site": """site_name contact operator_password blocked_words chat leaderboard
        open_tables push""",
    "the network": "host lan_links allowed_origins push_hosts",
    "logs and metrics": "log_level log_format public_metrics",
    "several nodes": "redis_prefix node_seconds",
    "the game's pace": "bot_delay call_seconds result_seconds away_seconds",
    "what the store keeps": """table_hours club_days replay_days max_tables max_clubs max_players
        max_replays""",
    "limits": """unlimited max_watchers join_seconds max_frame_bytes max_queued_bytes
        messages_per_second sockets_per_address requests_per_minute tables_per_hour clubs_per_hour
        wrong_codes_per_hour write_mb_per_minute stored_mb_per_address""",
}


def add_flags(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [FLAGS]"
    for title, names in FLAGS.items():
        Settings.add_flags(parser.add_argument_group(title), *names.split())


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    log_to_stderr(settings.log_level, settings.log_format)
    if settings.share and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a file on Windows could not take the QR code
    limit = runtime.raise_open_file_limit()
    if limit is not None and limit < ROOMY:
        logging.warning(
            "cannot raise the open-file limit: sockets stop there", extra={"limit": limit}
        )
    runtime.run(serve_until_stopped(settings, f"{version.RELEASE}+{version.build()}"))
