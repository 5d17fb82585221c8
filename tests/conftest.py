from contextlib import AsyncExitStack

import pytest
from hypothesis import HealthCheck, settings

from server.serving import running
from server.settings import Settings
from tests.support.process import ServerProcess
from tests.support.sockets import Lobby

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
async def serve(caplog):
    """Start a server in this process. Any traceback that it logs fails the test."""
    async with AsyncExitStack() as stack:

        async def start(**changes):
            chosen = {"host": "127.0.0.1", "port": 0, "store": "memory", "unlimited": True}
            service = await stack.enter_async_context(running(Settings(**chosen | changes)))
            return await stack.enter_async_context(Lobby(service.port, service))

        yield start
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
async def spawn(tmp_path):
    """Start `four-colors serve` as a process of its own."""
    async with AsyncExitStack() as stack:

        async def start(*flags, store=None):
            process = ServerProcess(store or tmp_path / "tables.db", *flags)
            return await stack.enter_async_context(process)

        yield start


@pytest.fixture(params=["memory", "sqlite"])
def store_url(request, tmp_path):
    return "memory" if request.param == "memory" else str(tmp_path / "tables.db")
