import json

from server.app import running
from server.settings import Settings
from tests.support.sockets import fetch


async def test_the_key_outlasts_a_restart(tmp_path):
    keys = []
    for name in ("a.db", "a.db", "b.db"):
        async with running(Settings("127.0.0.1", 0, str(tmp_path / name))) as service:
            keys.append(json.loads((await fetch(service.port, "/api/push"))[2])["key"])
    assert keys[0] == keys[1] != keys[2]
