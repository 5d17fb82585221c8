import gc
import subprocess
from contextlib import AsyncExitStack
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from server.app import running
from server.settings import Settings
from server.web.http.assets import Assets
from tests.support.programs import need
from tests.support.released import RELEASES, unpack_release
from tests.support.sockets import Lobby
from tools.processes import Node, Redis

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SOAK_SECONDS = 900


def pytest_addoption(parser):
    parser.addoption(
        "--redis",
        choices=["redis-server", "valkey-server"],
        default=Redis.PROGRAM,
        help="the program that runs wherever a test starts a Redis",
    )


def pytest_configure(config):
    Redis.PROGRAM = config.getoption("redis")


def pytest_collection_modifyitems(items):
    # A long test that began last would leave the other workers with nothing to do.
    items.sort(key=lambda item: not item.get_closest_marker("slow"))
    for item in items:
        if item.get_closest_marker("soak") and not item.get_closest_marker("timeout"):
            item.add_marker(pytest.mark.timeout(SOAK_SECONDS))


def pytest_collection_finish():
    """Spare the garbage collector all that has been imported, which stays to the end anyway."""
    gc.freeze()


@pytest.fixture
async def serve(caplog):
    """Start a server in this process. Any traceback that it logs fails the test."""
    async with AsyncExitStack() as stack:

        async def start(**changes):
            chosen = {"host": "127.0.0.1", "port": 0, "store": "memory", "unlimited": True}
            chosen["backups_kept"] = 0  # each copy costs a process
            service = await stack.enter_async_context(running(Settings(**chosen | changes)))
            return await stack.enter_async_context(Lobby(service.port, service))

        yield start
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
async def spawn(tmp_path):
    """Start `four-colors serve` as a process of its own."""
    async with AsyncExitStack() as stack:

        async def start(*flags, store=None, source=None):
            process = Node(store or tmp_path / "tables.db", *flags, cwd=source)
            return await stack.enter_async_context(process)

        yield start


@pytest.fixture(autouse=True)
def awake(monkeypatch):
    """No server in this process rests unless a test asks, as that would depend on real time."""
    monkeypatch.setattr("server.process.activity.LINGER_SECONDS", 3600)


@pytest.fixture(autouse=True, scope="session")
def shared_assets():
    """Compress the page's files once for all servers in this process, as it is most of a start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("server.app.Assets", cache(Assets))
        yield


@pytest.fixture
async def redis(tmp_path):
    need(Redis.PROGRAM)
    async with Redis(tmp_path, *Redis.DURABLE) as redis:
        yield redis


@pytest.fixture(params=["memory", "sqlite", "redis"])
def store_url(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("redis").url
    return "memory" if request.param == "memory" else str(tmp_path / "tables.db")


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """The source of each release, by its commit."""
    return {commit: unpack_release(tmp_path_factory.mktemp(commit), commit) for commit in RELEASES}


@pytest.fixture
def certificate(tmp_path):
    crt, key = tmp_path / "crt.pem", tmp_path / "key.pem"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [need("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *names]
    subprocess.run([*command, "-out", crt, "-keyout", key], check=True, capture_output=True)
    return crt, key
