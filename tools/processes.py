"""Real servers on loopback, as processes that can be killed, frozen and started again."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil
from redis.asyncio import Redis as RedisClient
from redis.exceptions import BusyLoadingError

from tools.programs import find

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

    @contextmanager
    def disk_full(self) -> Iterator[None]:
        """No file can grow, but for a few more lines of output. Linux only."""
        process = psutil.Process(self.process.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (len(self.output) + 2000, usual[1]))
        try:
            yield
        finally:
            process.rlimit(psutil.RLIMIT_FSIZE, usual)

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
    PROGRAM = "redis-server"  # pytest's --redis changes it

    def __init__(
        self,
        folder: Path,
        *flags: object,
        env: Mapping[str, str] | None = None,
        program: str | None = None,
    ) -> None:
        port = free_port()
        where = ("--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", "")
        prompt = ("--repl-diskless-sync-delay", 0)
        program = program or find(self.PROGRAM) or self.PROGRAM
        super().__init__(port, program, *where, *prompt, *flags, env=env)
        self.url = f"redis://127.0.0.1:{port}"

    async def tell(self, *command: object) -> Any:
        """It waits while Redis loads, which a Sentinel can set off at any time."""
        async with RedisClient.from_url(self.url, protocol=2) as client, asyncio.timeout(120):
            while True:
                with suppress(BusyLoadingError):
                    return await client.execute_command(*command)  # type: ignore[no-untyped-call]
                await asyncio.sleep(0.05)

    async def follow(self, primary: "Redis") -> None:
        await self.tell("REPLICAOF", "127.0.0.1", primary.port)
        await self._until("master_link_status", "up")
        await self._until("aof_rewrite_in_progress", 0)  # or a kill would empty it

    async def catch_up_with(self, primary: "Redis") -> None:
        written = (await primary.tell("INFO"))["master_repl_offset"]
        async with asyncio.timeout(60):
            while (await self.tell("INFO"))["slave_repl_offset"] < written:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def hand_over_to(self, replica: "Redis") -> None:
        """A managed failover: this one stays up as a replica, and answers READONLY."""
        await replica.follow(self)
        await self.tell("FAILOVER")
        await replica._until("role", "master")
        await self._until("master_link_status", "up")

    async def _until(self, field: str, value: object) -> None:
        async with asyncio.timeout(60):
            while (await self.tell("INFO")).get(field) != value:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def _answers(self) -> bool:
        return (await self._reply_to(b"PING\r\n")).startswith((b"+PONG", b"-NOAUTH"))


class Sentinel(Redis):
    """It watches the service `cards`. Each of `lines` goes in its configuration."""

    def __init__(
        self, folder: Path, primary: Redis, *lines: str, quorum: int = 1, down_ms: int = 500
    ) -> None:
        super().__init__(folder)
        config = folder / f"sentinel-{self.port}.conf"
        own = (
            f"bind 127.0.0.1\nport {self.port}\ndir {folder}",
            f"sentinel monitor cards 127.0.0.1 {primary.port} {quorum}",
            f"sentinel down-after-milliseconds cards {down_ms}",
            "sentinel failover-timeout cards 3000",
        )
        config.write_text("\n".join((*own, *lines, "")))
        self._command[1:] = [str(config), "--sentinel"]

    async def until_it_can_promote(self, replica: Redis) -> None:
        ready = {"port": replica.port, "flags": "slave", "master-link-status": "ok"}
        async with asyncio.timeout(60):
            while not any(  # noqa: ASYNC110
                ready.items() <= one.items() for one in await self.tell("SENTINEL SLAVES", "cards")
            ):
                await asyncio.sleep(0.05)


class Caddy(Process):
    """The project's Caddyfile, on loopback. `site` is a scheme and a host."""

    def __init__(self, folder: Path, site: str, *nodes: Process) -> None:
        port = free_port()
        environment = {
            "SITE": f"{site}:{port}",
            "NODES": " ".join(f"127.0.0.1:{node.port}" for node in nodes),
            "CADDY_OPTIONS": "default_bind 127.0.0.1\nlocal_certs\nskip_install_trust\n"
            "auto_https disable_redirects",
            "XDG_DATA_HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
        }
        config = Path(__file__).parent.parent / "deploy/Caddyfile"
        super().__init__(port, find("caddy") or "caddy", "run", "--config", config, env=environment)
        self.url = f"{site}:{port}/"

    async def _answers(self) -> bool:
        secured = "https" not in self.url or "certificate obtained" in self.output
        return secured and await super()._answers()


class FalseClock:
    """The wall clock of the processes that are given `environment`. It needs libfaketime."""

    def __init__(self, folder: Path, library: str) -> None:
        self.seconds = 0
        self._file = folder / "clock"
        self.step(0)
        self.environment = {
            "LD_PRELOAD": library,
            "FAKETIME_TIMESTAMP_FILE": str(self._file),
            "FAKETIME_CACHE_DURATION": "1",
            "DONT_FAKE_MONOTONIC": "1",
        }

    def step(self, seconds: int) -> None:
        self.seconds += seconds
        draft = self._file.with_suffix(".new")
        draft.write_text(f"{self.seconds:+d}\n")
        draft.replace(self._file)
