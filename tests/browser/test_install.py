"""A host's upgrade: an earlier release in a virtual environment of its own, then today's code."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from server.cli import version
from tests.support.pages import DESKTOP
from tests.support.released import LAST_RELEASE, ROOT, SECOND_RELEASE, copy_source, unpack_release
from tests.support.sockets import eventually
from tools.processes import Process, free_port

ONE_ROUND = """localStorage['four-colors.1.rules'] = '{"target": 0, "turn_seconds": 0}'"""
OFFLINE = ("--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check")
MAINTAINER = ("-c", "user.name=test", "-c", "user.email=test@example.org")


class Host:
    """`way` is the placeholder in the manual's command: a git URL, or a wheel."""

    def __init__(self, folder, way):
        self.home, self.way = folder / "home", way
        self.source, self._git = folder / "source", folder / "repository.git"
        self.bin = self.home / "cards/bin"
        venv.create(self.bin.parent, symlinks=True)
        self.site = next(self.bin.parent.glob("lib/*/site-packages"))
        # The dependencies, pip among them, are borrowed. The checkout is not.
        (borrowed := folder / "borrowed").mkdir()
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if "four_colors" not in path.name:
                (borrowed / path.name).symlink_to(path)
        (self.site / "borrowed.pth").write_text(str(borrowed))

    async def run(self, *command, cwd=None):
        plain = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        options = {"cwd": cwd or self.home, "env": plain, "capture_output": True, "text": True}
        done = await asyncio.to_thread(subprocess.run, command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    async def publish(self):
        if self.way == "PATH_OF_THE_WHEEL":
            build = (sys.executable, "-m", "hatchling", "build", "--clean", "-t", "wheel")
            await self.run(*build, cwd=self.source)
            (wheel,) = self.source.glob("dist/*.whl")
            return str(wheel)
        git = ("git", *MAINTAINER, "--git-dir", self._git, "--work-tree", self.source)
        for words in (["init"], ["add", "--all"], ["commit", "--message", "Change"]):
            await self.run(*git, *words, cwd=self.source)
        return self._git.as_uri()

    async def install(self):
        """Whatever `source` holds, with the manual's command."""
        manual = (ROOT / "docs/hosting.md").read_text()
        (command,) = re.findall(rf"pip install [^`]*{self.way}", manual)
        where = await self.publish()
        words = [word.replace(self.way, where) for word in command.split()]
        await self.run(self.bin / "python", "-m", *words, *OFFLINE)
        assert shipped(self.site) == shipped(self.source)
        return await self.run(self.bin / "four-colors", "--version")

    def server(self, port):
        """On the default store, which an upgrade must find again."""
        flags = ("--host", "127.0.0.1", "--port", port, "--bot-delay", 0, "--call-seconds", 0)
        home = {"HOME": str(self.home), "XDG_DATA_HOME": str(self.home / "data")}
        return Process(port, self.bin / "four-colors", "serve", *flags, env=home, cwd=self.home)


def shipped(root):
    paths = (path for package in version.PACKAGES for path in (root / package).rglob("*"))
    files = (path for path in paths if path.is_file() and path.suffix != ".pyc")
    return {str(file.relative_to(root)): hash(file.read_bytes()) for file in files}


@pytest.mark.parametrize(
    ("way", "commit", "number"),
    [
        ("URL_OF_THIS_REPOSITORY", SECOND_RELEASE, "1.0.0"),
        ("PATH_OF_THE_WHEEL", LAST_RELEASE, "2.0.0"),
    ],
)
async def test_a_match_goes_on_after_an_upgrade_and_again_after_the_store_is_lost(
    way, commit, number, visit, tmp_path
):
    host, port = Host(tmp_path, way), free_port()
    unpack_release(host.source, commit)
    assert (await host.install()).split()[0] == number
    async with host.server(port) as server:
        ana = await visit(server.url, DESKTOP, script=ONE_ROUND, reduced_motion="reduce")
        await ana.press("Play now")
        await ana.page.wait_for_selector(".table.mine")
        await ana.page.reload()  # so that no card is still on its way
        await ana.page.wait_for_selector(".table.mine .hand button")
        before, link = await hand_and_top(ana), ana.page.url
        assert await server.stop() == 0

    shutil.rmtree(host.source)
    copy_source(host.source)
    today = await host.install()
    assert today == f"{version.RELEASE} (build {version.build()})"
    data = host.home / "data/four-colors"
    for is_lost in (False, True):
        if is_lost:
            assert [len(list(data.glob(f"backups/*-{why}*"))) for why in ("upgrade", "auto")] == [
                1,
                1,
            ]
            (data / "four-colors.db").unlink()
            with pytest.raises(AssertionError, match="is missing") as refusal:
                await host.server(port).start()
            await host.run(
                "sh", "-c", re.search(r"(?m)^ +(/.* restore .*)$", str(refusal.value))[1]
            )
        async with host.server(port):
            await eventually(lambda: list(data.glob("backups/*-auto-*.db")))
            await ana.page.goto(link)
            await ana.page.wait_for_selector(".table.mine .hand button")
            assert await hand_and_top(ana) == before
            await ana.play_until(".result.final")

    with (host.source / "web_client/index.html").open("a") as page:
        page.write("<!-- A later change, whose author forgot to raise the version. -->")
    later = await host.install()
    assert later != today
    assert later.startswith(f"{version.RELEASE} ")


async def hand_and_top(visitor):
    cards = "(all) => all.map((card) => card.dataset.card).sort()"
    hand = await visitor(".hand button").evaluate_all(cards)
    top = await visitor(".top").get_attribute("aria-label")
    return hand, top.replace("Colour", "Color")  # as the earlier release spelt it
