"""A push service on 127.0.0.1, and the browsers behind it."""

import asyncio
import json
import os
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.sockets import eventually


def _decoded(text):
    return urlsafe_b64decode(text + "==")


class Browser:
    def __init__(self, endpoint, answers=()):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.endpoint, self.answers, self.pushes = endpoint, list(answers), []
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        p256dh, auth = (urlsafe_b64encode(key).decode().rstrip("=") for key in (point, self.auth))
        self.fields = {"endpoint": endpoint, "p256dh": p256dh, "auth": auth}

    async def subscribe(self, socket, **fields):
        await socket.do("subscribe_push", token=socket.token, **self.fields, **fields)
        return self

    async def told(self, count=1):
        await eventually(lambda: len(self.pushes) >= count)
        return self.pushes[count - 1]


class StandIn:
    def __init__(self, tls=None):
        self._tls = tls

    async def __aenter__(self):
        self.browsers, self.keys, self.faults, self.released = {}, set(), [], asyncio.Event()
        self.claims, self.lifetimes = {}, []  # by token; each push's TTL
        self._server = await asyncio.start_server(self._answer, "127.0.0.1", 0, ssl=self._tls)
        scheme = "https" if self._tls else "http"
        self.origin = f"{scheme}://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.released.set()
        self._server.close()
        assert not self.faults

    def browser(self, *answers):
        """It is answered with these statuses or bytes, or "hang" or "drop", and then with 201."""
        path = f"/secret/{len(self.browsers)}?a=%2B"
        self.browsers[path] = Browser(self.origin + path, answers)
        return self.browsers[path]

    async def _answer(self, reader, writer):
        try:
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = dict(line.split(": ", 1) for line in lines)
            body = await reader.readexactly(int(headers["Content-Length"]))
            browser = self.browsers[first.removeprefix("POST ").split()[0]]
            self._check(headers)
            plain = http_ece.decrypt(body, private_key=browser.key, auth_secret=browser.auth)
            browser.pushes.append(json.loads(plain))
            status = browser.answers.pop(0) if browser.answers else 201
            if status == "hang":
                await self.released.wait()
            elif isinstance(status, bytes):
                writer.write(status)
            elif status != "drop":
                writer.write(f"HTTP/1.1 {status} X\r\nLocation: {self.origin}/x\r\n\r\n".encode())
        except Exception as fault:
            self.faults.append(fault)
        finally:
            writer.close()

    def _check(self, headers):
        assert headers["Content-Encoding"] == "aes128gcm"
        assert int(headers["TTL"]) > 0
        token, key = re.fullmatch("vapid t=(.+),k=(.+)", headers["Authorization"]).groups()
        signed, _, signature = token.rpartition(".")
        halves = map(int.from_bytes, (_decoded(signature)[:32], _decoded(signature)[32:]))
        public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(key))
        public.verify(utils.encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(_decoded(signed.split(".")[1]))
        assert claims["aud"] == self.origin
        assert 0 < claims["exp"] - time.time() < 86_400
        assert claims["sub"].startswith(("mailto:", "https://"))
        self.keys.add(key)
        self.claims[token] = claims
        self.lifetimes.append(int(headers["TTL"]))
