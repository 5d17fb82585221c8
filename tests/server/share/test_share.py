"""`serve --share` as a process, with stand-ins for the tunnel programs on its PATH."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager

import psutil
import pytest
from websockets.asyncio.client import connect

from server.share import cloudflare, installed, sharing
from tests.support.programs import four_colors
from tests.support.sockets import Lobby, Socket, eventually, fetch
from tools.processes import Node, free_port
from tools.stand_in_tunnel import Script, install, runs

QUICK, FUNNEL = "one.trycloudflare.com", "laptop.tail0.ts.net"


@pytest.fixture
def port():
    return free_port()


def shared(folder, *flags):
    return Node("memory", "--share", *flags, env={"PATH": str(folder)})


def refusal(folder, *flags):
    where = ("--host", "127.0.0.1", "--port", "0", "--store", folder / "store.db")
    run = four_colors("serve", *where, *flags, env=os.environ | {"PATH": str(folder)})
    assert run.returncode == 1
    assert "is ready" not in run.stdout
    return run.stderr


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@asynccontextmanager
async def friend(port, host):
    async with connect(f"ws://{host}/ws", host="127.0.0.1", port=port, proxy=None) as socket:
        yield Socket(socket)


@pytest.mark.parametrize(
    ("program", "host", "terms"),
    [("cloudflared", QUICK, "new on every run"), ("tailscale", FUNNEL, "The address lasts")],
)
async def test_a_friend_joins_by_the_link_once_it_is_connected(
    tmp_path, port, program, host, terms
):
    install(tmp_path, program, Script(port, host, "slow"))
    async with shared(tmp_path) as node:
        await eventually(lambda: runs(tmp_path, program))
        ana = await Lobby(node.port).connect()
        assert host not in (await ana.ask("create", name="Ana")).get("link", "")
        assert host not in node.output

        install(tmp_path, program, Script(port, host))
        await eventually(lambda: terms in node.output)
        assert f"You:      http://localhost:{node.port}/" in node.output
        assert f"Friends:  https://{host}/" in node.output
        assert sharing.qr_code(f"https://{host}/") in node.output
        assert (await ana.sync())[-1]["link"] == f"https://{host}/?table={ana.table}"
        async with friend(port, host) as ben:
            assert (await ben.ask("join", table=ana.table, name="Ben"))["view"]["you"] == 1
        assert (await fetch(port, "/metrics", headers=[f"Host: {host}"]))[0] == 404
        assert (await fetch(node.port, "/metrics"))[0] == 200


async def test_each_friend_has_limits_of_their_own(tmp_path, port):
    async def status(address):
        headers = [f"Host: {QUICK}", f"X-Stand-In-For: {address}"]
        return (await fetch(port, "/api/leaderboard", headers=headers))[0]

    install(tmp_path, "cloudflared", Script(port))
    async with shared(tmp_path, "--requests-per-minute", 100) as node:
        await eventually(lambda: QUICK in node.output)
        assert 429 in [await status("198.51.100.1") for _ in range(30)]
        assert await status("198.51.100.2") == 200


@pytest.mark.parametrize(
    ("state", "host", "reason"),
    [
        ("ready", FUNNEL, ""),
        ("signed_out", QUICK, "signed out"),
        ("not_enabled", QUICK, "/f/funnel"),
    ],
)
async def test_tailscale_is_chosen_only_if_it_is_ready(tmp_path, port, state, host, reason):
    install(tmp_path, "tailscale", Script(port, FUNNEL, state))
    install(tmp_path, "cloudflared", Script(port))
    async with shared(tmp_path) as node:
        await eventually(lambda: "carries the traffic" in node.output)
        assert f"Friends:  https://{host}/" in node.output
        assert reason in node.output
        alive = [pid for name in ("tailscale", "cloudflared") for pid in runs(tmp_path, name)]
        assert sum(map(is_running, alive)) == 1


async def test_nothing_is_shared_without_the_flag(tmp_path, port):
    install(tmp_path, "cloudflared", Script(port))
    async with Node("memory", env={"PATH": str(tmp_path)}) as node:
        await eventually(lambda: "is ready" in node.output)
        assert not psutil.Process(node.process.pid).children()


def test_with_no_program_it_says_how_to_get_one_and_makes_no_store(tmp_path):
    said = refusal(tmp_path, "--share")
    assert ("cloudflared" in said, "tailscale.com" in said, said.count("\n")) == (True, True, 3)
    assert not list(tmp_path.iterdir())
    assert "winget install" in installed.how_to_install("auto", "win32")
    assert "brew install" in installed.how_to_install("cloudflare", "darwin")


@pytest.mark.parametrize(
    ("program", "state", "flags", "cause"),
    [
        ("tailscale", "signed_out", ["--share", "tailscale"], "tailscale up"),
        ("tailscale", "not_enabled", ["--share"], "login.tailscale.com/f/funnel"),
        ("tailscale", "ready", ["--share", "cloudflare"], "needs a tunnel program"),
        ("cloudflared", "dying", ["--share"], "no such host"),
        ("cloudflared", "ready", ["--share", "--public-url", "https://a.test"], "--public-url"),
    ],
)
def test_a_tunnel_that_cannot_start_ends_with_the_cause(tmp_path, program, state, flags, cause):
    install(tmp_path, program, Script(free_port(), state=state))
    assert cause in refusal(tmp_path, *flags)
    assert not any(map(is_running, runs(tmp_path, program)))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL, signal.SIGHUP])
@pytest.mark.parametrize("state", ["ready", "slow"])
async def test_the_tunnel_ends_with_the_server(tmp_path, port, how, state):
    install(tmp_path, "cloudflared", Script(port, state=state))
    async with shared(tmp_path) as node:
        await eventually(lambda: runs(tmp_path, "cloudflared"))
        await eventually(lambda: state == "slow" or QUICK in node.output)
        await node.stop(how)
        await eventually(lambda: not any(map(is_running, runs(tmp_path, "cloudflared"))))


@pytest.mark.parametrize(
    ("program", "first", "second"),
    [("cloudflared", QUICK, "two.trycloudflare.com"), ("tailscale", FUNNEL, FUNNEL)],
)
async def test_a_dead_tunnel_is_started_again_and_the_game_waits(
    tmp_path, port, program, first, second
):
    install(tmp_path, program, Script(port, first))
    async with shared(tmp_path) as node:
        await eventually(lambda: first in node.output)
        ana = await Lobby(node.port).create("Ana")
        async with friend(port, first) as ben:
            await ben.ask("join", table=ana.table, name="Ben")
            await ana.do("start", fill=True)
            install(tmp_path, program, Script(port, second))
            os.kill(runs(tmp_path, program)[0], signal.SIGKILL)
            await ana.until(lambda view: view.get("cut_off"))
        await eventually(lambda: ("is back" if first == second else second) in node.output)
        await ana.sync()
        links = [message["link"] for message in ana.heard if message["type"] == "welcome"]
        assert links[-1] == f"https://{second}/?table={ana.table}"
        async with friend(port, second) as again:
            await again.ask("join", table=ana.table, token=ben.token, resume=True)
            await ana.until(lambda view: not view.get("held"))


async def test_a_quick_tunnel_that_stays_unready_counts_as_dead(tmp_path, port, monkeypatch):
    monkeypatch.setattr(cloudflare, "CHECK_SECONDS", 0.01)
    install(tmp_path, "cloudflared", Script(port))
    tunnel = cloudflare.Cloudflare(str(tmp_path / "cloudflared"))
    async with tunnel.open(1) as (_, program), asyncio.timeout(20):
        monkeypatch.setattr(cloudflare, "PATIENCE_SECONDS", 0.03)
        install(tmp_path, "cloudflared", Script(port, state="slow"))
        await tunnel.watch(program)
        assert not program.ended.is_set()
