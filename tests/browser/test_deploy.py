"""The files that a host copies, run with native programs on loopback."""

import asyncio
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
import yaml
from playwright.async_api import expect

from tests.support.programs import need
from tests.support.sockets import eventually
from tools.processes import Node, Process, Redis, free_port

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def services():
    compose = [shutil.which("docker-compose") or need("docker"), "config"]
    if compose[0].endswith("docker"):
        compose.insert(1, "compose")
    checked = subprocess.run(compose, cwd=ROOT, capture_output=True, text=True, check=True)
    return yaml.safe_load(checked.stdout)["services"]


@pytest.fixture
async def start():
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


async def two_friends(visit, url):
    ana = await visit(url, ignore_https_errors=True)
    link = await ana.host("Ana")
    assert link.startswith(f"{url}?table=")
    await ana.page.wait_for_function("() => document.images[0].naturalWidth")
    ben = await visit(link, ignore_https_errors=True)
    await ben.give_name("Ben")
    await ana.sees("Ben", ".players")
    await ana.press("Start")
    await expect(ben(".hand button")).to_have_count(7)
    assert (await ana.page.request.get(f"{url}metrics")).status == 404
    return ana, ben


def test_only_the_proxy_is_published_and_everything_has_a_health_check(services):
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert all("healthcheck" in service for service in services.values())


@pytest.mark.parametrize("site", ["http://127.0.0.1", "https://localhost"])
async def test_the_compose_stack_survives_a_rolling_restart(services, start, visit, tmp_path, site):
    need("redis-server")
    redis = await start(Redis(tmp_path, *services["redis"]["command"][1:]))
    nodes = [
        await start(Node(redis.url, env=services[n]["environment"])) for n in ("node1", "node2")
    ]
    check = [
        part.replace("8000", str(nodes[0].port))
        for part in services["node1"]["healthcheck"]["test"]
    ]
    assert await (await asyncio.create_subprocess_exec(sys.executable, *check[2:])).wait() == 0
    port = free_port()
    environment = {
        "SITE": f"{site}:{port}",
        "NODES": " ".join(f"127.0.0.1:{node.port}" for node in nodes),
        "CADDY_OPTIONS": "default_bind 127.0.0.1\nlocal_certs\nskip_install_trust\n"
        "auto_https disable_redirects",
        "XDG_DATA_HOME": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path),
    }
    caddy = await start(
        Process(port, need("caddy"), "run", "--config", ROOT / "deploy/Caddyfile", env=environment)
    )
    await eventually(lambda: "https" not in site or "certificate obtained" in caddy.output)
    ana, ben = await two_friends(visit, f"{site}:{port}/")
    for node in nodes:
        assert await node.stop() == 0
        await node.start()
    await ana.press("Draw")
    await expect(ben('[data-seat="0"] .count')).to_have_text("8")


async def test_nginx_serves_the_game_under_a_sub_path_behind_tls(
    redis, start, visit, tmp_path, certificate
):
    nodes = [await start(Node(redis.url, "--trusted-proxies", "127.0.0.1")) for _ in range(2)]
    port, site = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    for old, new in [
        ("listen 443", f"listen 127.0.0.1:{port}"),
        (":8001;", f":{nodes[0].port};"),
        (":8002;", f":{nodes[1].port};"),
        ("/etc/ssl/example.org/fullchain.pem", certificate[0]),
        ("/etc/ssl/example.org/privkey.pem", certificate[1]),
    ]:
        site = site.replace(old, str(new))
    folders = "".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config = tmp_path / "nginx.conf"
    config.write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
        f"http {{ access_log off; {folders}\n{site} }}"
    )
    await start(Process(port, need("nginx"), "-e", "stderr", "-c", config))
    await two_friends(visit, f"https://127.0.0.1:{port}/games/cards/")
