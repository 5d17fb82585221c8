"""What the ranges in pyproject.toml give a user. Tests that need the package index are `soak`."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from uv import find_uv_bin

from tests.support.released import copy_source
from tests.support.sockets import fetch
from tests.test_package import PROJECT, ROOT
from tools.processes import free_port

UV = find_uv_bin()
PIP = (sys.executable, "-m", "pip")
NEEDED = [Requirement(line) for line in PROJECT["project"]["dependencies"]]
PYTHONS = ("3.11", "3.15")  # the oldest and the newest
GLIBC = ("manylinux2014", "manylinux_2_17", "manylinux_2_28")
# uv's name for each system, and the tags of the wheels that it can install.
SYSTEMS = {
    "x86_64-unknown-linux-gnu": [f"{tag}_x86_64" for tag in GLIBC],
    "aarch64-unknown-linux-gnu": [f"{tag}_aarch64" for tag in GLIBC],
    "x86_64-pc-windows-msvc": ["win_amd64"],
    "x86_64-apple-darwin": ["macosx_11_0_x86_64"],
    "aarch64-apple-darwin": ["macosx_11_0_arm64"],
}
# Between them, these use every dependency.
ON_THE_LOWEST = (
    *(
        f"tests/server/{name}"
        for name in ("web", "game/roster", "process", "features/push", "settings")
    ),
    *("tests/protocol", "tests/four_colors", "tests/server/cli/test_starting.py"),
    *("tests/server/game/club/test_gathering.py", "tests/server/features/clubs/test_evenings.py"),
    *("tests/server/store/test_stores.py", "tests/server/store/test_redis_certificates.py"),
    *("tests/server/store/test_redis_sentinel.py", "tests/server/admin/backup/test_moving.py"),
    "tests/test_package.py::test_the_wheel_serves_the_page_outside_the_checkout",
)
ONE_COMMAND = "uv run four-colors serve"


def run(*words, cwd=ROOT, **options):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    """The checks change nothing in the home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UV_CACHE_DIR", str(tmp_path_factory.mktemp("uv")))
        patch.setenv("PIP_CACHE_DIR", str(tmp_path_factory.mktemp("pip")))
        patch.setenv("UV_PYTHON", sys.executable)
        yield


@pytest.mark.parametrize("name", ["redis", "websockets"])
def test_a_library_whose_insides_are_used_is_held_to_the_tested_minor_version(name):
    (allowed,) = (one.specifier for one in NEEDED if one.name == name)
    major, minor = Version(version(name)).release[:2]
    nearby = [f"{major}.{minor - 1}.99", version(name), f"{major}.{minor + 1}", f"{major + 1}"]
    assert list(allowed.filter(nearby)) == [version(name)]


@pytest.fixture(scope="module")
def built_wheels(tmp_path_factory):
    """http-ece is published only as source. That needs no compiler if it is pure Python."""
    folder = tmp_path_factory.mktemp("wheels")
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, "http-ece")
    assert list(folder.glob("*-none-any.whl"))
    return folder


@pytest.mark.soak
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_installs_with_no_compiler(system, python, built_wheels, tmp_path):
    # pip cannot choose the versions. It judges markers by the running system, and when it is held
    # to wheels it falls back to an older release, which a user's plain install would not.
    chosen = tmp_path / "chosen.txt"
    where = ("--python-platform", system, "--python-version", python)
    run(UV, "pip", "compile", "pyproject.toml", *where, "--output-file", chosen)
    assert ("uvloop==" in chosen.read_text()) == ("windows" not in system)
    where = (*(f"--platform={tag}" for tag in SYSTEMS[system]), "--python-version", python)
    wheels = ("--only-binary=:all:", "--find-links", built_wheels, "--dest", tmp_path)
    run(*PIP, "download", "--no-deps", *where, *wheels, "--requirement", chosen)


@pytest.mark.soak
def test_the_lowest_versions_allowed_work(tmp_path):
    others = PROJECT["build-system"]["requires"] + PROJECT["project"]["optional-dependencies"]["rl"]
    wanted = [*NEEDED, *map(Requirement, others)]
    lowest = {
        one.name: Version(bound.version)
        for one in wanted
        for bound in one.specifier
        if bound.operator == ">="
    }
    assert lowest.keys() == {one.name for one in wanted}
    pins = (f"{name}=={number}" for name, number in lowest.items())
    run(UV, "pip", "install", "--target", tmp_path / "site", *pins, *map(str, wanted))
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    script = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
    found = run(sys.executable, "-c", script, *lowest, env=env)
    assert list(map(Version, found.split())) == list(lowest.values())
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # the pinned versions list plugins that these lack
    plugins = ("-p", "pytest_asyncio.plugin", "-p", "pytest_timeout", "-p", "no:cacheprovider")
    own = (*plugins, "--basetemp", tmp_path / "tests")
    run(sys.executable, "-m", "pytest", "-q", "--tb=short", *own, *ON_THE_LOWEST, env=env)


async def page_served_by_the_one_command(folder):
    port = free_port()
    env = os.environ | {"FOUR_COLORS_HOST": "127.0.0.1", "FOUR_COLORS_PORT": str(port)}
    env["FOUR_COLORS_STORE"] = str(folder / "four-colors.db")  # not in the home folder
    env["PATH"] = ""  # so there is no make, git or compiler
    server = await asyncio.create_subprocess_exec(
        UV, *ONE_COMMAND.split()[1:], cwd=folder, env=env, stdout=subprocess.PIPE
    )
    try:
        assert await server.stdout.readline()
        return (await fetch(port, "/"))[2]
    finally:
        if server.returncode is None:
            server.send_signal(signal.SIGTERM)  # uv passes it on, as it could not a kill
        await server.communicate()


@pytest.mark.soak
async def test_one_uv_command_serves_a_download_and_then_a_newer_one(tmp_path):
    folder = copy_source(tmp_path / "four colors-main")
    downloaded = set(os.listdir(folder))
    assert b"Newer" not in await page_served_by_the_one_command(folder)
    store = (folder / "four-colors.db").stat().st_ino

    def installed():
        listed = run(UV, "pip", "freeze", "--python", folder / ".venv")
        return {line.partition("==")[0] for line in listed.splitlines()}

    assert "websockets" in installed()
    assert not installed() & {*PROJECT["project"]["optional-dependencies"]["dev"], "numpy", "six"}

    for name, old, new in (
        ("web_client/built/index.html", "</title>", " Newer</title>"),
        ("pyproject.toml", '"segno>=', '"six", "segno>='),
    ):
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    assert b"Newer" in await page_served_by_the_one_command(folder)
    assert "six" in installed()
    assert (folder / "four-colors.db").stat().st_ino == store

    # In a clone, none of what it left could be committed. uv.lock names the package index.
    shutil.copy(ROOT / ".gitignore", folder)
    run("git", "init", cwd=folder)
    seen = run("git", "ls-files", "--others", "--exclude-standard", cwd=folder).splitlines()
    assert {name.partition("/")[0] for name in seen} == {*downloaded, ".gitignore"}
