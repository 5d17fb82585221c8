"""This is `four-colors restore`, which fills a store from a back-up."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from server.admin.backup import dated, restore
from server.cli.backup import run_until_stopped
from server.cli.progress import Stages
from server.settings import Settings
from server.settings.location import InRedis


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("copy", metavar="COPY", help="a folder of back-ups, or one back-up")
    parser.add_argument(
        "--replace",
        action="store_true",
        help="replace what the store holds, which is kept in a file",
    )
    Settings.add_flags(parser, "store", "redis_prefix")


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    copy, replace = Path(os.path.expanduser(flags.copy)), flags.replace
    with Stages() as stages:
        if copy.is_dir():
            newest = dated.restore_newest(copy, settings, stages, _pass_over, replace=replace)
            copy = run_until_stopped(newest)
        else:
            run_until_stopped(restore(copy, settings, stages, replace=replace))
    in_redis = isinstance(settings.location, InRedis)
    where = f"Redis, under {settings.redis_prefix}:" if in_redis else settings.store
    print(f"Restored {copy} into {where}")


def _pass_over(problem: str) -> None:
    print(f"Passed over: {problem}")
