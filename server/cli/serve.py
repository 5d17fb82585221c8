"""Run the server. Each flag is also a FOUR_COLORS_* environment variable."""

import asyncio
import logging
import os
from argparse import ArgumentParser, Namespace

from server.serving import serve_until_stopped
from server.settings import Settings


def add_flags(parser: ArgumentParser) -> None:
    Settings.add_flags(parser)


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    logging.basicConfig(level=logging.INFO)
    asyncio.run(serve_until_stopped(settings))
