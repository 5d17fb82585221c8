"""A fault can be saved as a file, with which its author repeats it and needs nobody else's bot."""

from pathlib import Path

import msgspec
from msgspec import Struct, structs

from engine.refusal import Refusal
from server.cli.bot_files.processes import Doing, Fault


class _Saved(Struct):
    cause: str
    asked: Doing


def encode(fault: Fault) -> bytes:
    return msgspec.json.encode(_Saved(fault.cause, fault.doing))


def read(file: Path, bot: str) -> tuple[Doing, str]:
    """Give a saved fault's question, now addressed to `bot`, and the cause as it was then."""
    try:
        saved = msgspec.json.decode(file.read_bytes(), type=_Saved)
    except OSError as error:
        raise Refusal("bad_request", f"cannot read {file}: {error.strerror}") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise Refusal("bad_request", f"{file} is not from --save-faults: {error}") from None
    return structs.replace(saved.asked, bot=bot), saved.cause
