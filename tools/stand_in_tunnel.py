"""Stand-ins for `cloudflared` and `tailscale`, which answer as those do and forward on 127.0.0.1.

`install` puts one in a folder for the PATH. Each run reads its script again, so a test can change
what the next run does. It needs only the standard library.
"""

import asyncio
import json
import os
import re
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Final

VISITOR: Final = "203.0.113.7"  # the address that it gives, unless a request has X-Stand-In-For
_MOST_IN_FLIGHT: Final = 200


@dataclass
class Script:
    port: int  # where friends reach it, in plain HTTP
    host: str = "one.trycloudflare.com"
    state: str = "ready"  # or signed_out, not_enabled, dying, or slow: until the script changes
    delay: float = 0  # seconds for which each request is in flight


def install(folder: Path, name: str, script: Script) -> None:
    """Calling it again changes the script. Each run adds its process id to the file NAME.runs."""
    draft = folder / f"{name}.draft"
    draft.write_text(json.dumps(asdict(script)), "utf-8")
    draft.replace(folder / f"{name}.json")
    command = f'"{sys.executable}" -I "{__file__}" "{folder / name}"'
    if sys.platform == "win32":
        (folder / f"{name}.bat").write_text(f"@{command} %*\n", "utf-8")
    elif not (program := folder / name).exists():
        program.write_text(f'#!/bin/sh\nexec {command} "$@"\n', "utf-8")
        program.chmod(0o755)


def runs(folder: Path, name: str) -> list[int]:
    """The process ids of its runs as a tunnel, the latest last."""
    file = folder / f"{name}.runs"
    return [int(line) for line in file.read_text("utf-8").split()] if file.exists() else []


class _Tunnel:
    def __init__(self, program: Path) -> None:
        self._program = program
        self._in_flight = self._origin = 0
        self._connected, self._delay = False, 0.0
        self._host = self.script.host

    @property
    def script(self) -> Script:
        return Script(**json.loads(self._program.with_suffix(".json").read_text("utf-8")))

    async def cloudflared(self, arguments: list[str]) -> None:
        origin, metrics = (
            int(arguments[arguments.index(flag) + 1].rpartition(":")[2])
            for flag in ("--url", "--metrics")
        )
        _log("INF The terms are at https://www.cloudflare.com/website-terms/")
        _log("INF Requesting new quick Tunnel on trycloudflare.com...")
        if self.script.state == "dying":
            sys.exit("failed to request quick Tunnel: no such host")
        _log(f"INF |  https://{self._host}  |")
        await asyncio.start_server(self._report, "127.0.0.1", metrics)
        await self._connect(origin)
        _log("INF Registered tunnel connection connIndex=0")
        await asyncio.Event().wait()

    def status(self) -> None:
        signed_in = self.script.state != "signed_out"
        state, name = ("Running", f"{self._host}.") if signed_in else ("NeedsLogin", "")
        print(json.dumps({"BackendState": state, "Self": {"DNSName": name}}))

    async def funnel(self, origin: int) -> None:
        if self.script.state == "dying":
            sys.exit("sending serve config: Access denied: serve config denied")
        if self.script.state == "not_enabled":
            print("Funnel is not enabled on your tailnet.\nTo enable, visit:\n")
            print("         https://login.tailscale.com/f/funnel?node=n1\n", flush=True)
        else:
            await self._connect(origin)
            print(f"Available on the internet:\n\nhttps://{self._host}/")
            print(f"|-- proxy http://127.0.0.1:{origin}\n\nPress Ctrl+C to exit.", flush=True)
        await asyncio.Event().wait()

    async def _connect(self, origin: int) -> None:
        while self.script.state == "slow":  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        script = self.script
        self._origin, self._delay = origin, script.delay
        await asyncio.start_server(self._forward, "127.0.0.1", script.port, backlog=1024)
        self._connected = True

    async def _report(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if b" /quicktunnel " in await reader.readuntil(b"\r\n\r\n"):
            _reply(writer, 200, json.dumps({"hostname": self._host}))
        else:
            ready = self._connected and self.script.state == "ready"
            status = 200 if ready else 503
            _reply(writer, status, json.dumps({"status": status, "readyConnections": int(ready)}))

    async def _forward(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._in_flight += 1
        with suppress(OSError, asyncio.IncompleteReadError):
            head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
            if not re.search(rf"(?im)^host: {re.escape(self._host)}\b", head):
                _reply(writer, 530, "There is no such tunnel.")
            elif self._in_flight > _MOST_IN_FLIGHT:
                _reply(writer, 429, "Too many requests.")
            else:
                await asyncio.sleep(self._delay)
                given = re.search(r"(?im)^x-stand-in-for: (\S+)", head)
                added = f"X-Forwarded-For: {given[1] if given else VISITOR}\r\n"
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._origin)
                head = f"{head[:-2]}{added}X-Forwarded-Proto: https\r\n\r\n"
                far_writer.write(head.encode("latin-1"))
                await asyncio.gather(_carry(reader, far_writer), _carry(far_reader, writer))
        self._in_flight -= 1
        writer.close()


async def _carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()


def _reply(writer: asyncio.StreamWriter, status: int, body: str) -> None:
    head = f"HTTP/1.1 {status} -\r\nContent-Length: {len(body)}\r\nConnection: close"
    writer.write(f"{head}\r\n\r\n{body}".encode())
    writer.close()


def _log(line: str) -> None:
    print(f"2000-01-01T00:00:00Z {line}", file=sys.stderr, flush=True)


def main() -> None:
    program, arguments = Path(sys.argv[1]), sys.argv[2:]
    tunnel = _Tunnel(program)
    if arguments == ["status", "--json"]:
        return tunnel.status()
    with program.with_suffix(".runs").open("a", encoding="utf-8") as file:
        print(os.getpid(), file=file)
    if program.name == "tailscale":
        return asyncio.run(tunnel.funnel(int(arguments[1])))
    return asyncio.run(tunnel.cloudflared(arguments))


if __name__ == "__main__":
    main()
