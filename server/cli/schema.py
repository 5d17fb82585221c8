"""Print the JSON Schema of the socket's messages."""

import json
from argparse import ArgumentParser, Namespace

import msgspec

from protocol import VERSION
from protocol.commands import Command
from protocol.messages import Message


def add_flags(parser: ArgumentParser) -> None:
    pass


def run(flags: Namespace) -> None:
    (command, message), definitions = msgspec.json.schema_components([Command, Message])
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Four Colors protocol, version {VERSION}",
        "description": "A client sends a Command, and the server sends a Message.",
        "anyOf": [{"$ref": "#/$defs/Command"}, {"$ref": "#/$defs/Message"}],
        "$defs": {"Command": command, "Message": message} | definitions,
    }
    print(json.dumps(schema, indent=2))
