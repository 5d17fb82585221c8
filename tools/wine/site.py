"""A host's folder on Windows, with the server that runs there."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection
from typing import Final

from tools.processes import free_port
from tools.wine.windows import Program, Windows

# If two threads send on one socket at once, as they may at Ctrl-C, Wine 8 says that it is full.
_WINES_OWN_FAULT: Final = "when trying to send to the signal wakeup fd:\nTraceback"


class Site:
    """It starts empty. Every command uses the default store, as a host's first one would."""

    def __init__(self, windows: Windows) -> None:
        self.windows, self.port = windows, free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.folder = windows.home / "card night"
        self.store = windows.home / "AppData/Local/four-colors/four-colors.db"
        self.backups = self.store.parent / "backups"
        for folder in (self.folder, self.store.parent):
            shutil.rmtree(folder, ignore_errors=True)
        self.folder.mkdir()

    async def run(self, *words: object, status: int = 0) -> str:
        """Run `four-colors` to its end, and give what it printed."""
        command = (self.windows.four_colors, *words)
        return await self.windows.run(*command, cwd=self.folder, status=status)

    def serve_words(self, port: int | None = None) -> tuple[object, ...]:
        return ("serve", "--host", "127.0.0.1", "--port", port or self.port, "--bot-delay", 0.02)

    @asynccontextmanager
    async def serving(
        self, *flags: object, console: bool = False, env: Mapping[str, str] | None = None
    ) -> AsyncIterator[Program]:
        """Run the server. If it is still running when the block ends, it is killed outright."""
        command = (self.windows.four_colors, *self.serve_words(), *flags)
        async with self.windows.start(*command, console=console, cwd=self.folder, env=env) as run:
            await run.until_it_says("Four Colors is ready")
            server = await self._server_id()
            yield run
            if run.process.returncode is None:
                await self.windows.end_task(server)
                await run.until_it_ends()
            assert "Traceback" not in run.output.replace(_WINES_OWN_FAULT, "")

    async def get(self, path: str) -> tuple[str, str]:
        """Give the type and the text of a reply, which must be a 200."""

        def ask() -> tuple[str, str]:
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
                connection.request("GET", path)
                reply = connection.getresponse()
                assert reply.status == 200, f"{path} answered {reply.status}"
                return reply.headers.get_content_type(), reply.read().decode()

        return await asyncio.to_thread(ask)

    async def _server_id(self) -> int:
        """Find the server itself: four-colors.exe starts the venv's python.exe, which starts it."""
        tasks = await self.windows.tasks()
        (task,) = (task for task in tasks if task.name == self.windows.four_colors.name)
        for _ in range(2):
            (task,) = (t for t in tasks if t.parent == task.id and t.name == "python.exe")
        return task.id
