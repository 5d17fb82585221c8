"""This is `four-colors vouch`, which answers a request to be vouched for."""

from argparse import ArgumentParser, Namespace

from server.cli.operating import with_store
from server.features.operator import actions
from server.settings import Settings


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="the club's or the table's link, or its code")
    parser.add_argument("name", metavar="NAME", nargs="+", help="who they say that they are")
    Settings.add_flags(parser, "store", "redis_prefix")


def run(flags: Namespace) -> None:
    subject = " ".join(["".join(flags.link.split()), *flags.name])
    with_store(flags, lambda store: actions.act(store, "vouch", subject))
