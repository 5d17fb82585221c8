import asyncio
import subprocess
import sys
import tempfile

from tests.support.programs import free_port

COMMAND = [sys.executable, "-m", "server"]


def four_colors(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


class ServerProcess:
    def __init__(self, store, *flags):
        self.port = free_port()
        self.flags = ["--host", "127.0.0.1", "--port", self.port, "--store", store, *flags]
        self.log = tempfile.TemporaryFile()  # noqa: SIM115

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()
        errors = self.errors
        self.log.close()
        assert "Traceback" not in errors

    async def start(self):
        self.process = await asyncio.create_subprocess_exec(
            *COMMAND, "serve", *map(str, self.flags), stdout=subprocess.PIPE, stderr=self.log
        )
        self.greeting = ""
        async with asyncio.timeout(30):
            while "Friends" not in self.greeting:
                line = await self.process.stdout.readline()
                assert line, self.errors
                self.greeting += line.decode()

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    @property
    def errors(self):
        self.log.seek(0)
        return self.log.read().decode()
