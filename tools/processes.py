"""Real servers on loopback, as processes that can be killed, frozen and started again."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

FOUR_COLORS = (sys.executable, "-m", "server")


def free_port() -> int:
    """Below the range that outgoing connections use, so that none takes it during a restart."""
    while True:
        port = 10_000 + int.from_bytes(os.urandom(2)) % 20_000
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Process:
    def __init__(
        self,
        port: int,
        *command: object,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        self.port = port
        self.url = f"http://127.0.0.1:{port}/"
        self._command = [str(part) for part in command]
        self._env = os.environ | dict(env or {})
        self._cwd = cwd
        self._log = tempfile.TemporaryFile("ab+")  # noqa: SIM115

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()
        with self._log:
            assert "Traceback" not in self.output, self.output[-3000:]

    async def start(self) -> None:
        self.process = await asyncio.create_subprocess_exec(
            *self._command, env=self._env, cwd=self._cwd, stdout=self._log, stderr=subprocess.STDOUT
        )
        async with asyncio.timeout(30):
            while not await self._answers():
                assert self.process.returncode is None, self.output[-3000:]
                await asyncio.sleep(0.02)

    async def kill(self) -> None:
        await self.stop(signal.SIGKILL)

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await self.process.wait()

    @property
    def output(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    @property
    def memory_mib(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 2**20

    @property
    def cpu_seconds(self) -> float:
        """From the scheduler, because the usual count moves in steps of 10 ms. Linux only."""
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9

    async def _answers(self) -> bool:
        return await self._reply_to(b"GET /healthz HTTP/1.0\r\n\r\n") != b""

    async def _reply_to(self, request: bytes) -> bytes:
        with suppress(OSError):
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            try:
                writer.write(request)
                return await reader.readline()
            finally:
                writer.close()
        return b""


class Node(Process):
    def __init__(
        self,
        store: object,
        *flags: object,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,  # another version's source
    ) -> None:
        port = free_port()
        where = ("--host", "127.0.0.1", "--port", port, "--store", store)
        super().__init__(port, *FOUR_COLORS, "serve", *where, *flags, env=env, cwd=cwd)


class Redis(Process):
    DURABLE = ("--appendonly", "yes", "--appendfsync", "always")

    def __init__(self, folder: Path, *flags: object) -> None:
        port = free_port()
        where = ("--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", "")
        super().__init__(port, "redis-server", *where, *flags)
        self.url = f"redis://127.0.0.1:{port}"

    async def _answers(self) -> bool:
        return (await self._reply_to(b"PING\r\n")).startswith((b"+PONG", b"-NOAUTH"))
