"""Run the server. Each flag is also a FOUR_COLORS_* environment variable."""

import logging
import os
from argparse import ArgumentParser, Namespace

from server.process import runtime
from server.process.logs import log_to_stderr
from server.serving import serve_until_stopped
from server.settings import Settings

ROOMY = 10_240  # enough for 2,500 tables


def add_flags(parser: ArgumentParser) -> None:
    Settings.add_flags(parser)


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    log_to_stderr(settings.log_level, settings.log_format)
    limit = runtime.raise_open_file_limit()
    if limit is not None and limit < ROOMY:
        logging.warning(
            "cannot raise the open-file limit: sockets stop there", extra={"limit": limit}
        )
    runtime.run(serve_until_stopped(settings))
