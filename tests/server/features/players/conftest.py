import pytest

from tests.server.features.players.test_everywhere import SECRET


@pytest.fixture
async def nodes(serve, store_url):
    count = 2 if "://" in store_url else 1
    return [await serve(store=store_url, operator_password=SECRET) for _ in range(count)]
