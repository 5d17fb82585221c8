"""This is `four-colors schema`, which prints the protocol's JSON Schema."""

import json
from argparse import ArgumentParser, Namespace

from protocol.schema import schema


def add_flags(parser: ArgumentParser) -> None:
    pass


def run(flags: Namespace) -> None:
    print(json.dumps(schema(), indent=2))
