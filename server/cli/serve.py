"""Run the server. Each flag is also a FOUR_COLORS_* environment variable."""

import asyncio
import os
from argparse import ArgumentParser, Namespace

from server.logs import log_to_stderr
from server.serving import serve_until_stopped
from server.settings import Settings


def add_flags(parser: ArgumentParser) -> None:
    Settings.add_flags(parser)


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    log_to_stderr(settings.log_level, settings.log_format)
    asyncio.run(serve_until_stopped(settings))
