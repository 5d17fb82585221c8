"""The server logs one line for each event.

Details go in `extra`, and are quoted, so that none of them can forge a line.
"""

import json
import logging
from datetime import UTC, datetime
from typing import Final

_STANDARD: Final = {*vars(logging.makeLogRecord({})), "message", "taskName"}


class OneLine(logging.Formatter):
    """This formats a record as one line, in plain text or as JSON."""

    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, event = record.levelname.lower(), record.getMessage()
        details = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            details["error"] = self.formatException(record.exc_info)
        if self._as_json:
            return json.dumps({"time": time, "level": level, "event": event} | details, default=str)
        pairs = (f"{name}={json.dumps(value, default=str)}" for name, value in details.items())
        return " ".join([time, level, *event.split(), *pairs])


def log_to_stderr(level: str, format: str) -> None:
    """Send the whole process's logging to standard error, as "text" or as "json"."""
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine(as_json=format == "json"))
    logging.basicConfig(level=level.upper(), handlers=[handler])
