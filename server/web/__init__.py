"""This layer accepts sockets and HTTP requests, and limits them. It knows no feature.

`server.py` listens. `gate.py` sees each connection first, `http/router.py` answers its request, and
a WebSocket then goes through `sockets.py` to `conversation.py`, which calls the handlers.
`websocket.py` lies beneath the gate, and turns bytes into a request and messages.
"""
