"""Fill any store from a back-up. Stop its servers first."""

import os
from argparse import ArgumentParser, Namespace

from server.backup import restore
from server.cli.backup import run_until_stopped
from server.cli.output import Stages, print_names
from server.settings import Settings
from server.store.sqlite.file import sqlite_path


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("copy", metavar="COPY", type=sqlite_path, help="the back-up to read")
    parser.add_argument("--replace", action="store_true", help="delete all that the store holds")
    Settings.add_flags(parser, "store", "redis_prefix")


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    with Stages() as stages:
        run_until_stopped(restore(flags.copy, settings, stages, replace=flags.replace))
    where = f"Redis, under {settings.redis_prefix}:" if "://" in settings.store else settings.store
    print_names(f"Restored {flags.copy} into {where}")
