import asyncio
import gzip
import json
import re
from email.utils import parsedate_to_datetime
from unittest.mock import ANY
from urllib.parse import urljoin

import ifaddr
import pytest

from server.settings.values import networks
from server.web import addresses
from server.web.http.assets import Assets
from tests.support.raw_requests import UNREADABLE_REQUESTS, status_of
from tests.support.sockets import eventually, fetch

MAIN = f"/v/{Assets().version}/main.js"


@pytest.mark.parametrize("path", ["/", "/?table=ABC", MAIN, "/healthz", "/readyz"])
async def test_head_gives_the_headers_of_get_and_no_body(serve, path):
    port = (await serve()).port
    status, headers, body = await fetch(port, path)
    assert (status, int(headers["content-length"])) == (200, len(body))
    assert parsedate_to_datetime(headers["date"]).year >= 2025
    assert await fetch(port, path, "HEAD") == (200, headers | {"date": ANY}, b"")


@pytest.mark.parametrize("path", ["/../pyproject.toml", "/__init__.py", "/style", "//etc/passwd"])
async def test_only_the_pages_own_files_are_served(serve, path):
    assert (await fetch((await serve()).port, path))[0] == 404


async def test_files_are_zipped_and_revalidated(serve):
    port = (await serve()).port
    _, headers, plain = await fetch(port, MAIN)
    zipped = (await fetch(port, MAIN, headers=["Accept-Encoding: gzip"] * 2))[2]
    assert gzip.decompress(zipped) == plain
    assert (await fetch(port, MAIN, headers=[f"If-None-Match: {headers['etag']}"]))[0] == 304


@pytest.mark.parametrize(
    ("accepted", "zipped"),
    [
        ("gzip;q=0", False),
        ("br, GZIP ; q=0.000, *", False),
        ("identity, x-gzipped", False),
        ("deflate, gzip;q=0.5", True),
        ("*", True),
    ],
)
async def test_gzip_goes_only_to_those_who_accept_it(serve, accepted, zipped):
    answer = await fetch((await serve()).port, MAIN, headers=[f"Accept-Encoding: {accepted}"])
    assert ("content-encoding" in answer[1]) == zipped


async def test_the_bundle_is_sent_in_the_smallest_encoding_that_is_accepted(serve):
    port, bundle = (await serve()).port, MAIN.replace("main.js", "built/main.js")
    for accepted, sent in (("gzip, br", "br"), ("br, gzip;q=0", "br"), ("gzip, br;q=0", "gzip")):
        headers = (await fetch(port, bundle, headers=[f"Accept-Encoding: {accepted}"]))[1]
        assert headers["content-encoding"] == sent


@pytest.mark.parametrize("name", ["main.js", "later.js"])
async def test_a_debugger_can_follow_the_bundle_to_its_source(serve, name):
    port, bundle = (await serve()).port, MAIN.replace("main.js", f"built/{name}")
    map_name = (await fetch(port, bundle))[2].decode().rpartition("sourceMappingURL=")[2].strip()
    sources = json.loads((await fetch(port, urljoin(bundle, map_name)))[2])["sources"]
    assert len(sources) > 20
    for source in set(sources) - {"made-up:later"}:
        assert (await fetch(port, urljoin(bundle, source)))[0] == 200


async def test_a_proxy_that_drops_the_upgrade_is_named_once_in_the_log(serve, caplog):
    port = (await serve()).port
    for _ in range(3):
        assert (await fetch(port, "/ws", headers=["Sec-WebSocket-Version: 13"]))[0] == 426
    assert caplog.text.count("does not pass WebSockets") == 1


async def test_a_listener_that_a_failed_accept_closed_is_opened_again(serve, monkeypatch):
    monkeypatch.setattr("server.web.server.LISTENER_CHECK_SECONDS", 0.05)
    lobby = await serve()
    ana, closed = await lobby.create(), lobby.service.web.server
    for listener in closed._sockets:  # as asyncio does on Windows
        asyncio.get_running_loop().remove_reader(listener)
        listener.close()
    closed._sockets = []
    await eventually(lambda: lobby.service.web.server is not closed)
    await lobby.join(ana.table)
    await ana.until(lambda view: len(view["seats"]) == 2)


async def test_a_port_probe_is_harmless(serve):
    port = (await serve()).port
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"\x16\x03\x01 hello\r\n\r\n")
    await reader.read()
    writer.close()
    assert (await fetch(port, "/healthz"))[0] == 200


@pytest.mark.parametrize(("request_", "status"), UNREADABLE_REQUESTS)
async def test_a_request_that_cannot_be_parsed_is_answered(serve, request_, status):
    assert await status_of((await serve()).port, request_) == status


@pytest.mark.parametrize("request_", [b"hello\r\n", b"GET / HTTP/1.1\n\n", b"GET / HTTP/3\r\n\r\n"])
async def test_what_is_not_http_is_a_bad_request(serve, request_):
    assert await status_of((await serve()).port, request_) == 400


@pytest.mark.parametrize(
    "forwarded",
    [
        *("X-Forwarded-For: 10.0.0.7", "X-Forwarded-For: ", "x-forwarded-proto: https"),
        *("Forwarded: for=10.0.0.7", "X-Real-IP: 10.0.0.7", "Via: 1.1 Caddy"),
    ],
)
async def test_metrics_are_not_forwarded_unless_they_are_public(serve, forwarded):
    for settings, status in (
        ({}, 404),
        ({"trusted_proxies": networks("127.0.0.1")}, 404),
        ({"public_metrics": True}, 200),
    ):
        port = (await serve(**settings)).port
        assert (await fetch(port, "/metrics"))[0] == 200
        assert (await fetch(port, "/metrics", headers=[forwarded]))[0] == status


@pytest.mark.parametrize(("trusted", "lines"), [("", 1), ("10.0.0.0/8", 1), ("127.0.0.1", 0)])
async def test_a_proxy_that_is_not_trusted_is_named_once_in_the_log(serve, caplog, trusted, lines):
    port = (await serve(trusted_proxies=networks(trusted))).port
    await fetch(port, "/")
    assert "--trusted-proxies" not in caplog.text
    for _ in range(3):
        await fetch(port, "/", headers=["X-Forwarded-For: 203.0.113.5"])
    named = [record.peer for record in caplog.records if "--trusted-proxies" in record.message]
    assert named == ["127.0.0.1"] * lines


def adapter(name, *ips):
    return ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name) for ip in ips])


ADAPTERS = [
    adapter("lo", "127.0.0.1", ("::1", 0, 0)),
    adapter("docker0", "172.17.0.1"),
    adapter("eth1", "169.254.3.4"),
    adapter("wlan0", "10.0.0.7"),
]


def test_friends_get_the_address_of_a_real_interface(monkeypatch):
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: ADAPTERS)
    assert addresses.lan_url("", 8000) == "http://10.0.0.7:8000/"
    assert addresses.lan_url("127.0.0.1", 8000) is None


async def test_a_host_on_localhost_gets_a_link_that_friends_can_use(serve, monkeypatch):
    monkeypatch.setattr(addresses, "lan_url", lambda *_: "http://10.0.0.7:8000/")
    ana = await (await serve()).create()
    assert ana.heard[0]["link"] == f"http://10.0.0.7:8000/?table={ana.table}"


async def test_the_public_url_overrides_the_link(serve):
    ana = await (await serve(public_url="https://example.org/cards/")).create()
    assert ana.heard[0]["link"] == f"https://example.org/cards/?table={ana.table}"


async def test_a_link_previews_with_a_picture_at_a_whole_address(serve):
    port = (await serve()).port
    page = (await fetch(port, "/?table=A", headers=['Host: cards.test"><b>']))[2].decode()
    assert 'property="og:image" content="http://cards.test%22%3E%3Cb%3E/preview.png"' in page
    assert (await fetch(port, "/preview.png"))[2].startswith(b"\x89PNG")


async def test_qr_codes_are_made_for_links_to_tables_only(serve):
    port = (await serve()).port
    assert b"<svg" in (await fetch(port, "/qr.svg?link=http://a.test/%3Ftable=AEFHK23456"))[2]
    for link in ("", "http://a.test/", "http://[", f"http://{'a' * 300}/%3Ftable=AEFHK23456"):
        assert (await fetch(port, f"/qr.svg?link={link}"))[0] == 400


async def test_the_page_names_its_files_by_version_and_only_those_and_home_are_kept(serve):
    port = (await serve()).port
    _, headers, page = await fetch(port, "/")
    assert headers["cache-control"] == "private, max-age=2592000"
    for path in ("/?table=AEFHK23456", "/tv"):
        assert (await fetch(port, path))[1]["cache-control"] == "no-cache"
    named = re.findall(r'(?:href|src)="(.+?)"', page.decode())
    assert {name.split("/", 2)[2] for name in named} > {"built/main.js", "built/index.css"}
    for name in named:
        status, headers, body = await fetch(port, f"/{name}")
        assert (status, "immutable" in headers["cache-control"]) == (200, True)
        assert b"@import" not in body
    status, headers, _ = await fetch(port, "/v/0123456789/main.js")
    assert (status, headers["cache-control"]) == (404, "no-store")


async def test_the_api_names_the_page_that_this_server_would_give(serve):
    tags = []
    for changes in ({}, {}, {"chat": False}, {"public_url": "https://a.test/"}):
        port = (await serve(**changes)).port
        [tag] = re.findall(r'name="tag" content="(\w+)"', (await fetch(port, "/"))[2].decode())
        for path in ("/api/player", "/api/cookie/player"):  # an answer, and a refusal
            assert (await fetch(port, path))[1]["x-page-tag"] == tag
        tags.append(tag)
    assert [tags.count(tag) for tag in tags] == [2, 2, 1, 1]


@pytest.mark.parametrize("host", ["[", "a]b", "[::1", "x[::1]"])
async def test_a_mangled_host_is_a_bad_request(serve, host):
    assert (await fetch((await serve()).port, "/", headers=[f"Host: {host}"]))[0] == 400
