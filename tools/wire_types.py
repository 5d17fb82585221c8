"""Write the page's types for the socket's messages, from their schema.

python -m tools.wire_types
"""

import json
from pathlib import Path
from typing import Any, Final

from protocol.schema import schema

FILE: Final = Path(__file__).parent.parent / "web_client/net/wire.d.ts"

_PLAIN: Final = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean"}
_LONGEST_ENUM: Final = 30  # the cards are more use to the page as strings


def declarations() -> str:
    types = [
        f"\ttype {_name(name)} = {_type(definition)};\n"
        for name, definition in schema()["$defs"].items()
    ]
    return f"// Written by `make format`.\ndeclare namespace Wire {{\n{''.join(types)}}}\n"


def _name(reference: str) -> str:
    """A command and an event that share a name are told apart by their modules."""
    *module, name = reference.rpartition("/")[2].split(".")
    return name if module[-1:] in ([], ["commands"]) else f"{name}Event"


def _type(node: dict[str, Any]) -> str:
    """A null is left off the wire, so it becomes an optional field."""
    if "$ref" in node:
        return _name(node["$ref"])
    if "anyOf" in node:
        return " | ".join(_type(one) for one in node["anyOf"] if one.get("type") != "null")
    if "enum" in node:
        values = [json.dumps(value, ensure_ascii=False) for value in node["enum"]]
        return " | ".join(values) if len(values) <= _LONGEST_ENUM else "string"
    if "properties" in node:
        fields = [
            f"\t\t{name}{'' if name in node['required'] else '?'}: {_type(field)};\n"
            for name, field in node["properties"].items()
        ]
        return f"{{\n{''.join(fields)}\t}}"
    if node.get("type") == "object":
        return f"Record<string, {_type(node.get('additionalProperties', {}))}>"
    if "prefixItems" in node:
        return f"[{', '.join(map(_type, node['prefixItems']))}]"
    if node.get("type") == "array":
        return f"Array<{_type(node['items'])}>"
    return _PLAIN.get(node.get("type", ""), "unknown")


if __name__ == "__main__":
    FILE.write_text(declarations(), encoding="utf-8")
