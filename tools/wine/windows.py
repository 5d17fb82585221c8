"""A Windows under Wine, and the programs that run in it."""

import asyncio
import os
import pty
import re
import shutil
import subprocess
import termios
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Final, NamedTuple

# The name is in every path. It has a space, a letter that the code page has, and one that it lacks.
USER: Final = "Zoë 李"
CODE_PAGE: Final = "cp1252"  # what Python writes to a pipe or a file on a Western Windows
PATIENCE_SECONDS: Final = 120

_ESCAPE: Final = re.compile(r"\x1b\[[?\d;]*[A-Za-z]")
_CURSOR_RIGHT: Final = re.compile(r"\x1b\[(\d*)C")


async def eventually(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


class Task(NamedTuple):
    """A process, with the ids that Windows gives."""

    name: str
    id: int
    parent: int


class Program:
    """A running Windows program, whose output goes to a console or to a pipe."""

    def __init__(self, process: asyncio.subprocess.Process, channel: int, *, console: bool) -> None:
        self.process, self._channel, self._console = process, channel, console
        self.written = b""
        os.set_blocking(channel, False)
        asyncio.get_running_loop().add_reader(channel, self._read)

    @property
    def output(self) -> str:
        self._read()
        if not self._console:
            return self.written.decode(CODE_PAGE, "replace").replace("\r", "")
        # Wine draws its console on our terminal, and moves the cursor in place of spaces.
        drawn = self.written.decode(errors="replace").replace("\r", "")
        return _ESCAPE.sub("", _CURSOR_RIGHT.sub(lambda move: " " * int(move[1] or 1), drawn))

    async def until_it_says(self, text: str) -> None:
        with suppress(TimeoutError):
            await eventually(lambda: text in self.output or self.process.returncode is not None)
        assert text in self.output, f"it never said {text!r}:\n{self.output}"

    async def until_it_ends(self) -> int:
        with suppress(TimeoutError):
            await eventually(lambda: self.process.returncode is not None)
        assert self.process.returncode is not None, f"it never ended:\n{self.output}"
        return self.process.returncode

    def press_ctrl_c(self) -> None:
        os.write(self._channel, b"\x03")

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._channel)
        os.close(self._channel)

    def _read(self) -> None:
        try:
            while more := os.read(self._channel, 65_536):
                self.written += more
        except BlockingIOError:
            return
        except OSError:
            pass  # this is how a terminal says that its other end has closed
        asyncio.get_running_loop().remove_reader(self._channel)


class Windows:
    """One Wine prefix, which is a C: drive with its own processes. It is kept in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.drive = folder / "prefix/drive_c"
        self.home = self.drive / "users" / USER
        self.python = self.drive / "Python/python.exe"
        self.venv = self.home / "venv"
        self.four_colors = self.venv / "Scripts/four-colors.exe"
        # Wine hands its variables on, so none of the caller's, such as PYTHONUTF8, may be here.
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            # The C runtime is Microsoft's, which lies beside Python. The rest are turned off, or
            # Wine would offer to download .NET and a browser, and add to the desktop's menus.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        }

    def spell(self, word: object) -> str:
        """Write a path on the drive as Windows does. Any other word stays as it is."""
        if isinstance(word, Path):
            return "C:\\" + "\\".join(word.relative_to(self.drive).parts)
        return str(word)

    def empty_share(self, host: str, name: str) -> Path:
        """Make the folder that Wine shows as that host's network share. No network is used."""
        folder = self.drive.parent / "dosdevices/unc" / host / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    @asynccontextmanager
    async def switched_on(self) -> AsyncIterator[None]:
        """Boot it, and afterwards end every process in it."""
        self.drive.mkdir(parents=True, exist_ok=True)
        await self._control("wineserver", "--persistent")
        try:
            await self._control("wine", "winecfg", "-v", "win10")
            yield
        finally:
            await self._control("wineserver", "--kill")
            await self._control("wineserver", "--wait")

    @asynccontextmanager
    async def start(
        self,
        *command: object,
        console: bool = False,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> AsyncIterator[Program]:
        """Start a program. It is ended with the block."""
        ours, theirs = pty.openpty() if console else os.pipe()
        if console:
            termios.tcsetwinsize(theirs, (100, 200))  # so that no line is wrapped
        process = await asyncio.create_subprocess_exec(
            *(("setsid", "--ctty") if console else ()),
            "wine",
            *map(self.spell, command),
            stdin=theirs if console else subprocess.DEVNULL,
            stdout=theirs,
            stderr=theirs,
            cwd=cwd or self.home,
            env=self._environment | dict(env or {}),
        )
        os.close(theirs)
        program = Program(process, ours, console=console)
        try:
            yield program
        except Exception as error:
            error.add_note(f"{self.spell(command[0])} had printed:\n{program.output[-2000:]}")
            raise
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()
            program.close()

    async def run(
        self,
        *command: object,
        status: int = 0,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> str:
        """Run a program to its end, check its exit status, and give what it printed."""
        async with self.start(*command, cwd=cwd, env=env) as program:
            ended_with = await program.until_it_ends()
            assert ended_with == status, f"the exit status was {ended_with}, and not {status}"
            return program.output

    async def tasks(self) -> list[Task]:
        # Wine gives the columns in the order of the alphabet, whatever is asked.
        listing = await self.run("wmic", "process", "get", "Name,ParentProcessId,ProcessId")
        rows = re.findall(r"(?m)^(\S+) +(\d+) +(\d+) *$", listing.replace("\0", ""))
        assert rows, f"no process is listed:\n{listing}"
        return [Task(name, int(id), int(parent)) for name, parent, id in rows]

    async def until_none_runs(self, *names: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while left := [task.name for task in await self.tasks() if task.name in names]:
            assert time.monotonic() < deadline, f"still running: {', '.join(left)}"

    async def end_task(self, id: int) -> None:
        """End one process with no warning, as Task Manager does. Its children are left alone."""
        await self.run("taskkill", "/f", "/pid", id)

    async def _control(self, *command: str) -> None:
        # Wine's own services outlive this command, and would hold a pipe open.
        with (self.folder / "wine.log").open("ab") as log:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self._environment
            )
        assert not await process.wait(), f"{' '.join(command)} failed: see {log.name}"
