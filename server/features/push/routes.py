"""This route gives a browser what it needs in order to subscribe."""

from websockets.http11 import Request

from engine.refusal import Refusal
from server import codes
from server.features.players.routes import asker
from server.features.players.subscriptions import Subscriptions
from server.features.push.keys import server_key
from server.settings import Settings
from server.store.documents import Documents
from server.web.http.route import Reply, Route, Routes, json_reply
from server.web.origins import header


def routes(documents: Documents, settings: Settings) -> Routes:
    async def push(request: Request, _: dict[str, str]) -> Reply:
        """Give the server's public key, and say what became of the endpoint that is named."""
        if not settings.push:
            raise Refusal("not_found", "This server sends no notifications.")
        answer: dict[str, object] = {"key": (await server_key(documents)).shown}
        if endpoint := header(request, "X-Endpoint"):
            player = await asker(documents, request)
            theirs = await documents.get(Subscriptions, player) or Subscriptions(())
            answer["subscribed"] = theirs.holds(endpoint)
            if codes.hashed(endpoint) in theirs.gone:
                answer["gone"] = True
        return json_reply(answer)

    return {"/api/push": Route(push, cost=2)}
