"""The files that a host copies, run with native programs on loopback."""

import asyncio
import grp
import json
import os
import re
import ssl
import subprocess
import sys
from argparse import Namespace
from configparser import ConfigParser
from contextlib import AsyncExitStack
from functools import partial
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from playwright.async_api import expect

from server.settings import Settings
from server.web.origins import client_address
from tests.support.programs import missing, need
from tests.support.raw_requests import UNREADABLE_REQUESTS, raw_request, status_of
from tools.processes import FOUR_COLORS, Caddy, Node, Process, Redis, free_port
from tools.programs import compose_command

ROOT = Path(__file__).parents[2]
# Run by root, nginx wants an account to become, and its default may not exist.
AS_ME = "" if os.getuid() else f"user root {grp.getgrgid(0).gr_name};"


@pytest.fixture(scope="module")
def services():
    compose = [*(compose_command() or missing("Compose", "`make test` fetches it")), "config"]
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
    await ana.press("Invite friends")
    await ana.page.wait_for_function("() => document.images[0].naturalWidth")
    await ana.close_dialogs()
    ben = await visit(link, ignore_https_errors=True)
    await ben.give_name("Ben")
    await ana.sees("Ben", ".chairs")
    await ana.press("Start")
    await expect(ben(".hand button")).to_have_count(7)
    assert (await ana.page.request.get(f"{url}metrics")).status == 404
    (cookie,) = await ben.page.context.cookies()
    assert (cookie["httpOnly"], cookie["secure"]) == (True, url.startswith("https"))
    assert cookie["path"] == f"{urlsplit(url).path}api/cookie"
    await ben.page.evaluate("localStorage.clear()")
    await ben.page.reload()
    await expect(ben(".hand button")).to_have_count(7)
    return ana, ben


def test_only_the_proxy_is_published_and_everything_has_a_health_check(services):
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert all("healthcheck" in service for service in services.values())


def test_the_nodes_share_a_volume_for_back_ups_and_have_a_temporary_folder(services):
    for node in (services["node1"], services["node2"]):
        (volume,) = node["volumes"]
        assert (volume["type"], volume["source"]) == ("volume", "backups")
        assert volume["target"] == node["environment"]["FOUR_COLORS_BACKUP_DIR"]
        assert node["tmpfs"] == ["/tmp"]
    # A new volume takes its owner and mode from the image's folder.
    assert f"install -d -o cards -m 700 {volume['target']}" in (ROOT / "Dockerfile").read_text()


@pytest.mark.parametrize("store", [{}, {"FOUR_COLORS_STORE": "redis://redis"}])
def test_the_image_and_the_unit_back_up_any_store_where_they_keep_their_state(tmp_path, store):
    for environment in (image_environment, systemd_environment):
        settings = Settings.read(Namespace(), environment(tmp_path) | store)
        assert settings.backs_up
        assert settings.backup_folder.is_relative_to(tmp_path)


def test_the_proxy_has_ipv6_and_the_nodes_trust_it_there():
    stack = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
    front = stack["networks"]["front"]
    settings = Settings.read(
        Namespace(), stack["x-node"]["environment"] | {"FOUR_COLORS_PUBLIC_URL": ""}
    )
    (subnet,) = (ip_network(pool["subnet"]) for pool in front["ipam"]["config"])
    assert front["enable_ipv6"]
    assert client_address(str(subnet[2]), "2001:db8::7", settings) == "2001:db8::/64"


def test_the_image_keeps_its_store_in_a_volume_and_its_own_address_out_of_links():
    lines = [line.split() for line in (ROOT / "Dockerfile").read_text().splitlines() if line]
    variables = dict(pair.split("=") for word, *rest in lines if word == "ENV" for pair in rest)
    settings = Settings.read(Namespace(), variables)
    assert ["VOLUME", str(Path(settings.store).parent)] in lines
    assert not settings.lan_links


@pytest.mark.parametrize("site", ["http://127.0.0.1", "https://localhost"])
async def test_the_compose_stack_survives_a_rolling_restart(services, start, visit, tmp_path, site):
    need("redis-server")
    redis = await start(Redis(tmp_path, *services["redis"]["command"][1:]))
    on_the_volume = {"FOUR_COLORS_BACKUP_DIR": str(tmp_path / "backups")}
    nodes = [
        await start(Node(redis.url, env=services[name]["environment"] | on_the_volume))
        for name in ("node1", "node2")
    ]
    check = [
        part.replace("8000", str(nodes[0].port))
        for part in services["node1"]["healthcheck"]["test"]
    ]
    assert await (await asyncio.create_subprocess_exec(sys.executable, *check[2:])).wait() == 0
    need("caddy")
    ana, ben = await two_friends(visit, (await start(Caddy(tmp_path, site, *nodes))).url)
    for node in nodes:
        assert await node.stop() == 0
        await node.start()
    await ana.press("Draw")
    await expect(ben('[data-seat="0"] .count')).to_have_text("8")


def nginx(folder, port, site):
    folders = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config = folder / "nginx.conf"
    config.write_text(
        f"daemon off; master_process off; {AS_ME} pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {folders}\n{site} }}"
    )
    return Process(port, need("nginx"), "-e", "stderr", "-c", config)


def our_nginx(folder, nodes, certificate):
    port, site = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    for old, new in [
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("127.0.0.1:8001", f"127.0.0.1:{nodes[0].port}"),
        ("127.0.0.1:8002", f"127.0.0.1:{nodes[1].port}"),
        ("/etc/ssl/example.org/fullchain.pem", certificate[0]),
        ("/etc/ssl/example.org/privkey.pem", certificate[1]),
    ]:
        site = site.replace(old, str(new))
    return nginx(folder, port, site)


@pytest.fixture(params=["caddy", "nginx"])
async def proxied(request, start, tmp_path, certificate):
    """Two nodes, the proxy, and a way to send it raw requests for paths from the game's root."""
    need(request.param)
    nodes = [await start(Node("memory", "--trusted-proxies", "127.0.0.1")) for _ in range(2)]
    if request.param == "caddy":
        proxy = await start(Caddy(tmp_path, "http://127.0.0.1", *nodes))
        return nodes, proxy, partial(status_of, proxy.port)
    proxy = await start(our_nginx(tmp_path, nodes, certificate))
    tls = ssl.create_default_context(cafile=certificate[0])
    return (
        nodes,
        proxy,
        lambda raw: status_of(proxy.port, raw.replace(b" /", b" /games/cards/", 1), tls),
    )


async def test_no_request_takes_a_node_out_of_a_proxy(proxied):
    _, proxy, ask = proxied
    for case in UNREADABLE_REQUESTS * 2:
        assert 400 <= await ask(case.values[0]) < 500, case.id
        assert await ask(raw_request("GET /")) == 200, case.id
    assert "no upstreams" not in proxy.output


async def test_with_its_nodes_down_a_proxy_logs_no_secret(proxied):
    nodes, proxy, ask = proxied
    headers = ("X-Token: SECRET", "X-Link: SECRET", "Referer: http://a.test/?club=SECRET")
    paths = ("/?club=SECRET", "/ws?table=SECRET", "/api/player", "/qr.svg?link=SECRET")
    for node, expected in zip(nodes, ({200, 400, 404, 426}, {502, 503}), strict=True):
        await node.kill()
        asked = (ask(raw_request(f"GET {path}", *headers)) for path in paths)
        assert set(await asyncio.gather(*asked)) <= expected
    await proxy.stop()
    assert "SECRET" not in proxy.output


def test_the_systemd_recipe_uses_our_caddyfile_and_keeps_its_settings_private(tmp_path):
    recipe = (ROOT / "docs/hosting.md").read_text().split("### With systemd")[1].split("```")[1]
    (tmp_path / "caddy").mkdir()
    for line in recipe.splitlines():
        if "/etc/" in line and "systemctl" not in line:
            command = ["sh", "-c", line.replace("/etc", str(tmp_path))]
            subprocess.run(command, cwd=ROOT, env={"PATH": os.defpath}, check=True)
    assert (tmp_path / "four-colors.env").stat().st_mode & 0o777 == 0o600
    adapt = [need("caddy"), "adapt", "--config", tmp_path / "caddy/Caddyfile"]
    config = subprocess.run(adapt, capture_output=True, text=True, check=True).stdout
    assert all(f'"{part}"' in config for part in ("cards.example.org", "127.0.0.1:8000"))
    assert "request>uri" in json.loads(config)["logging"]["logs"]["default"]["encoder"]["fields"]


def test_the_unit_never_gives_up():
    unit = ConfigParser(strict=False, interpolation=None)
    unit.read(ROOT / "deploy/four-colors.service")
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert unit["Service"]["Restart"] == "on-failure"
    assert int(unit["Service"]["RestartSec"]) >= 1


async def test_the_manifest_passes_a_proxy_that_wants_a_login_cookie(serve, start, visit, tmp_path):
    lobby, port = await serve(), free_port()
    site = (
        f"server {{ listen 127.0.0.1:{port}; absolute_redirect off;"
        "location = /login { add_header Set-Cookie login=yes; return 302 /; }"
        "location / { if ($cookie_login != yes) { return 401; }"
        f"proxy_pass http://127.0.0.1:{lobby.port}; {KEEPS_HOST} }} }}"
    )
    page = (await visit((await start(nginx(tmp_path, port, site))).url + "login")).page
    manifest = await (await page.context.new_cdp_session(page)).send("Page.getAppManifest")
    assert '"standalone"' in manifest.get("data", "")


async def test_nginx_serves_a_sub_path_behind_tls_with_no_502_in_a_rolling_restart(
    redis, start, visit, tmp_path, certificate
):
    nodes = [await start(Node(redis.url, "--trusted-proxies", "127.0.0.1")) for _ in range(2)]
    port = (await start(our_nginx(tmp_path, nodes, certificate))).port
    url = f"https://127.0.0.1:{port}/games/cards/"
    ana, ben = await two_friends(visit, url)
    for node in nodes:
        stopping = asyncio.create_task(node.stop())
        statuses = [(await ana.page.request.get(url)).status for _ in range(10)]
        assert await stopping == 0
        statuses += [(await ana.page.request.get(url)).status for _ in range(4)]
        assert set(statuses) == {200}
        await node.start()
    await ana.press("Draw")
    await expect(ben('[data-seat="0"] .count')).to_have_text("8")


async def test_a_proxy_that_drops_upgrades_is_named_and_play_begins_once_it_is_mended(
    serve, start, visit, tmp_path
):
    lobby, port = await serve(), free_port()

    def proxy(lines):
        location = f"location / {{ proxy_pass http://127.0.0.1:{lobby.port}; {lines} }}"
        return nginx(tmp_path, port, f"server {{ listen 127.0.0.1:{port}; {location} }}")

    bare = await start(proxy(""))
    ana = await visit(bare.url)
    await ana.press("Play now")
    await ana.sees("does not pass WebSockets", ".banner")
    await bare.stop()
    await ana.sees("Cannot reach the server", ".banner")
    await start(
        proxy(
            "proxy_http_version 1.1; proxy_set_header Host $http_host;"
            "proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"
        )
    )
    await expect(ana(".hand button").first).to_be_visible()
    await expect(ana(".banner")).to_be_empty()


def systemd_environment(state):
    unit = (ROOT / "deploy/four-colors.service").read_text().replace("%S", str(state))
    return dict(re.findall(r"(?m)^Environment=(\w+)=(.*)", unit))


def image_environment(state):
    lines = (ROOT / "Dockerfile").read_text().replace("/data", str(state))
    return dict(re.findall(r"(FOUR_COLORS_\w+)=(\S+)", lines)) | {"FOUR_COLORS_HOST": "127.0.0.1"}


KEEPS_HOST = "proxy_set_header Host $http_host;"
REWRITES_HOST = "proxy_set_header X-Forwarded-Host $http_host;"


@pytest.mark.parametrize("recipe", ["tunnel", "container", "platform", "systemd"])
async def test_in_each_recipe_a_friend_can_join_and_the_game_outlives_a_restart(
    recipe, start, visit, tmp_path, certificate
):
    """nginx stands in for the tunnel, the platform's router or the proxy, and ends TLS."""
    inner, outer = free_port(), free_port()
    public = f"https://lan.test:{outer}/"
    environment = (systemd_environment if recipe == "systemd" else image_environment)(tmp_path) | {
        "PORT": str(inner)
    }
    if recipe in ("tunnel", "platform"):
        environment["FOUR_COLORS_TRUSTED_PROXIES"] = "127.0.0.1"
    if recipe == "tunnel":
        environment["FOUR_COLORS_PUBLIC_URL"] = public
    server = await start(Process(inner, *FOUR_COLORS, "serve", env=environment))
    proxy = (
        f"server {{ listen 127.0.0.1:{outer} ssl; ssl_certificate {certificate[0]};"
        f"ssl_certificate_key {certificate[1]}; location / {{ proxy_pass {server.url};"
        "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade;"
        "proxy_set_header Connection upgrade; proxy_set_header X-Forwarded-For $remote_addr;"
        f"{REWRITES_HOST if recipe == 'tunnel' else KEEPS_HOST} }} }}"
    )
    await start(nginx(tmp_path, outer, proxy))
    url = f"http://lan.test:{inner}/" if recipe == "container" else public
    ana = await visit(server.url if recipe == "tunnel" else url, ignore_https_errors=True)
    await ana.host("Ana")
    await ana.press("Invite friends")
    link = await ana.link()
    assert link.startswith(f"{url}?table=")
    await server.stop()
    await server.start()
    ben = await visit(link, ignore_https_errors=True)
    await ben.give_name("Ben")
    await expect(ben(".chairs bdi")).to_have_text(["Ben", "Ana"])
