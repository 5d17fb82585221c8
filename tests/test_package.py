import asyncio
import subprocess
import sys
import zipfile
from pathlib import Path

from server.http.assets import Assets
from tests.support.sockets import fetch
from tools.processes import free_port

ROOT = Path(__file__).parent.parent


async def test_the_wheel_serves_the_page_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    await asyncio.to_thread(subprocess.run, build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    port = free_port()
    script = (
        "import engine, four_colors, protocol, server.cli, web_client\n"
        "for package in engine, four_colors, protocol, server, web_client:\n"
        f"    assert package.__file__.startswith({str(tmp_path)!r})\n"
        f"server.cli.main('serve --host 127.0.0.1 --port {port} --store memory'.split())"
    )
    server = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, cwd=tmp_path / "site", stdout=subprocess.PIPE
    )
    try:
        assert await server.stdout.readline()
        paths = ("/", f"/v/{Assets().version}/table/hand.js")
        assert [(await fetch(port, path))[0] for path in paths] == [200, 200]
    finally:
        server.kill()
        await server.wait()
