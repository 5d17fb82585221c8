import pytest

from server.features.push import delivery
from tests.server.features.push.stand_in import StandIn


@pytest.fixture
async def service(monkeypatch):
    monkeypatch.setattr(delivery, "RETRY_SECONDS", (0, 0))
    async with StandIn() as service:
        yield service


@pytest.fixture
async def lobby(serve):
    return await serve(push_hosts=("127.0.0.1",))
