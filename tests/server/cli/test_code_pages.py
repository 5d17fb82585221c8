"""On Windows, output to a pipe or a file is in a code page that lacks most letters."""

from tests.support.sockets import eventually, fetch
from tools.processes import Node


async def test_a_letter_that_the_output_cannot_take_does_not_stop_the_server(tmp_path):
    async with Node(tmp_path / "李.db", env={"PYTHONIOENCODING": "cp1252"}) as server:
        await eventually(lambda: "Friends:" in server.output or "Error" in server.output)
        assert f"{tmp_path / '?.db'}" in server.output
        assert (await fetch(server.port, "/readyz"))[0] == 200
