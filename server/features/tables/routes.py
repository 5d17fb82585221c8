"""This route tells the page which rules a table can have."""

from engine.rules import NEEDS, PRESETS, RANGES
from server.settings import Settings
from server.web.http.route import Reply, Route, Routes, json_reply


def routes(settings: Settings) -> Routes:
    async def rules(*_: object) -> Reply:
        choices = {"presets": PRESETS, "ranges": RANGES, "needs": NEEDS}
        return json_reply(choices | {"call_ms": settings.timing.call})

    return {"/api/rules": Route(rules, cost=1)}
