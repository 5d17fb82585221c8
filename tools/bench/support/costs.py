"""This measures what one piece of work costs the process that does it."""

import asyncio
import resource
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tools.processes import FOUR_COLORS


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float


def peak_mib(pid: int | str = "self") -> float:
    """Give the most memory that a process has had since it began, or since `forget_peak`."""
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def forget_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


async def command_cost(*arguments: object) -> Cost:
    """Run `four-colors`. Its CPU time includes that of its children, and its memory does not."""
    return await asyncio.to_thread(_run, [*FOUR_COLORS, *map(str, arguments)])


def _run(command: list[str]) -> Cost:
    began, cpu, peak = time.perf_counter(), _childrens_cpu(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:  # a child's rusage would count this process's memory too
            with suppress(OSError, IndexError):
                peak = peak_mib(process.pid)
            time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - began, _childrens_cpu() - cpu, peak)


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
