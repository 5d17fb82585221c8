"""The JSON Schema of the socket's messages."""

from typing import Any

import msgspec

from engine.rules import Rules
from protocol import VERSION
from protocol.commands import Command
from protocol.invitation import Invitation
from protocol.messages import ClubWelcome, Message
from protocol.review import Review
from protocol.solo import Solo


def schema() -> dict[str, Any]:
    (command, message, club, *_), definitions = msgspec.json.schema_components(
        [Command, Message, ClubWelcome, Review, Solo, Invitation]
    )
    for name, default in msgspec.structs.asdict(Rules()).items():
        definitions["Rules"]["properties"][name]["default"] = default
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Four Colors protocol, version {VERSION}",
        "description": "A client sends a Command, and the server sends a Message or a ClubWelcome.",
        "anyOf": [{"$ref": "#/$defs/Command"}, {"$ref": "#/$defs/Message"}, club],
        "$defs": {"Command": command, "Message": message} | definitions,
    }
