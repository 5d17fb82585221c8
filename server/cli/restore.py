"""Fill any store from a back-up. Stop its servers first."""

import os
from argparse import ArgumentParser, Namespace

from server.admin.backup import dated, restore
from server.cli.backup import run_until_stopped
from server.cli.output import Stages
from server.settings import Settings
from server.store.sqlite.file import sqlite_path


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "copy", metavar="COPY", type=sqlite_path, help="a folder of back-ups, or one back-up"
    )
    parser.add_argument(
        "--replace",
        action="store_true",
        help="replace what the store holds, which is kept in a file",
    )
    Settings.add_flags(parser, "store", "redis_prefix")


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    copy, replace = flags.copy, flags.replace
    with Stages() as stages:
        if copy.is_dir():
            newest = dated.restore_newest(copy, settings, stages, _pass_over, replace=replace)
            copy = run_until_stopped(newest)
        else:
            run_until_stopped(restore(copy, settings, stages, replace=replace))
    where = f"Redis, under {settings.redis_prefix}:" if "://" in settings.store else settings.store
    print(f"Restored {copy} into {where}")


def _pass_over(problem: str) -> None:
    print(f"Passed over: {problem}")
