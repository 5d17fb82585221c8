"""This is `four-colors load`, which measures a server under many tables."""

import sys
from argparse import ArgumentParser, Namespace

import msgspec

from engine.refusal import Refusal
from server.cli.load.driver import Load, Measurements
from server.cli.progress import status_line
from server.process import runtime
from server.settings.values import duration, timeout, web_address, whole_number


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "urls",
        metavar="URL",
        nargs="+",
        type=web_address,
        help="with several nodes, seats are spread over them",
    )
    parser.add_argument(
        "--tables",
        type=whole_number(1, 100_000),
        default=100,
        help="of four players each (default: 100)",
    )
    parser.add_argument(
        "--pace",
        type=duration,
        default=4.0,
        help="seconds between a table's moves; 0 is flat out (default: 4)",
    )
    parser.add_argument(
        "--seconds", type=timeout, default=30.0, help="how long to play (default: 30)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(flags: Namespace) -> None:
    needed, limit = flags.tables * 4 + 100, runtime.raise_open_file_limit()
    if limit is not None and limit < needed:
        sys.exit(
            f"four-colors: this needs {needed} open files, and cannot raise the limit of {limit}"
        )
    try:
        report = runtime.run(_test(flags))
    except (ConnectionError, Refusal) as error:
        cause = str(error).rstrip(".")
        sys.exit(f"four-colors: cannot seat the tables: {cause}. Is it running with --unlimited?")
    if flags.json:
        print(msgspec.json.encode(report).decode())
    else:
        _print(report)
    sys.exit(bool(report.errors))


async def _test(flags: Namespace) -> Measurements:
    """Seat the tables, play for the time that was asked for, and clear them away."""
    with status_line() as show:
        async with Load(flags.urls, flags.tables, show) as load:
            return await load.play(flags.pace, flags.seconds)


def _print(report: Measurements) -> None:
    rows = {
        "tables": f"{report.tables} ({report.sockets} sockets)",
        "moves": f"{report.moves} in {report.seconds} s",
        "moves a second": report.moves_per_second,
        **{f"latency {name}": f"{ms} ms" for name, ms in report.latency_ms.items()},
        "errors": ", ".join(f"{name}: {count}" for name, count in report.errors.items()) or "none",
    }
    if report.outage_seconds:
        rows["outage"] = f"{report.outage_seconds} s until everyone was back"
    for name, value in rows.items():
        print(f"{name:<16}{value}")
