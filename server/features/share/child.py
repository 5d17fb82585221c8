"""This runs a child process that ends when this one does, even if this one is killed outright."""

import asyncio
import os
import subprocess
import sys
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from threading import Thread
from typing import Final

_LINES_KEPT: Final = 40


class Child:
    """This is a running program, with the last lines that it wrote."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self.ended = asyncio.Event()
        # A thread, because the event loop that the server uses on Windows has no pipes.
        Thread(target=self._read, args=(process, asyncio.get_running_loop()), daemon=True).start()

    @property
    def output(self) -> str:
        return "\n".join(self.lines)

    async def ends_within(self, seconds: float | None) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.ended.wait(), seconds)
        return self.ended.is_set()

    def _read(self, process: subprocess.Popen[str], loop: asyncio.AbstractEventLoop) -> None:
        assert process.stdout
        with process.stdout, suppress(RuntimeError):  # the loop has closed
            for line in filter(None, map(str.strip, process.stdout)):
                loop.call_soon_threadsafe(self.lines.append, line)
            loop.call_soon_threadsafe(self.ended.set)


@asynccontextmanager
async def running(*command: str) -> AsyncIterator[Child]:
    """Run a program for the length of a block, without the server's own variables."""
    process = subprocess.Popen(  # noqa: ASYNC220
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env={name: value for name, value in os.environ.items() if "FOUR_COLORS_" not in name},
        # Ctrl-C must reach only the server, or that would take the tunnel's end for a failure.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows's way
    )
    try:
        with _tied_to_this_process(process.pid):
            yield Child(process)
    finally:
        process.kill()
        process.wait()


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _kernel: Final = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE
    _EXTENDED_LIMITS: Final = 9
    _KILL_ON_JOB_CLOSE: Final = 0x2000
    _SET_QUOTA_AND_TERMINATE: Final = 0x0101

    @contextmanager
    def _tied_to_this_process(pid: int) -> Iterator[None]:
        """Windows ends a job's processes when its last handle closes, as happens at a kill."""
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in 32-bit words. The fifth is LimitFlags.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(
            0, 0, 0, 0, _KILL_ON_JOB_CLOSE
        )
        job = HANDLE(_kernel.CreateJobObjectW(None, None))
        child = HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        try:
            if not (
                _kernel.SetInformationJobObject(
                    job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits)
                )
                and _kernel.AssignProcessToJobObject(job, child)
            ):
                raise ctypes.WinError(ctypes.get_last_error())
            yield
        finally:
            _kernel.CloseHandle(child)
            _kernel.CloseHandle(job)

else:

    @contextmanager
    def _tied_to_this_process(pid: int) -> Iterator[None]:
        """A shell waits on a pipe from this process, and kills the child's group when it closes."""
        script = f"read _; kill -s KILL -- -{pid}"
        with subprocess.Popen(
            ["/bin/sh", "-c", script],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # so that closing the terminal does not end it first
        ):
            yield
