import asyncio
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from server.cli.version import PACKAGES, RELEASE
from server.web.http.assets import Assets
from tests.support.programs import need
from tests.support.released import copy_source
from tests.support.sockets import fetch
from tools.processes import free_port

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PINNED_ON = {"sys_platform": "linux", "platform_machine": "x86_64"}


def hatchling(source, *words):
    command = [sys.executable, "-m", "hatchling", *words]
    done = subprocess.run(command, cwd=source, check=True, capture_output=True, text=True)
    return done.stdout.strip()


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
        paths = ("/", f"/v/{Assets().version}/built/main.js")
        assert [(await fetch(port, path))[0] for path in paths] == [200, 200]
    finally:
        server.kill()
        await server.wait()


def test_any_change_to_what_is_installed_changes_the_version(tmp_path):
    assert list(PACKAGES) == PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    versions = [hatchling(copy_source(tmp_path), "version")]
    for name in ("pyproject.toml", "engine/rules.py", "web_client/new.js"):
        with (tmp_path / name).open("a") as file:
            file.write("\n")
        versions.append(hatchling(tmp_path, "version"))
    (tmp_path / "web_client/new.js").rename(tmp_path / "web_client/newer.js")
    versions.append(hatchling(tmp_path, "version"))
    assert len(set(versions)) == 5
    assert {version.partition("+")[0] for version in versions} == {RELEASE}


def test_the_images_files_and_a_source_archive_build_the_checkouts_version(tmp_path):
    (image := tmp_path / "image").mkdir()
    for name in re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text()):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, image / name)
    hatchling(image, "build", "-t", "sdist")
    with tarfile.open(next(image.glob("dist/*.tar.gz"))) as archive:
        archive.extractall(tmp_path / "archive", filter="data")
    expected = hatchling(ROOT, "version")
    for source in (image, *(tmp_path / "archive").iterdir()):
        hatchling(source, "build", "-t", "wheel")
        (wheel,) = source.glob("dist/*.whl")
        assert Version(wheel.name.split("-")[1]) == Version(expected)


def test_the_changelog_begins_with_this_release():
    assert re.search(r"(?m)^## (.+)", (ROOT / "CHANGELOG.md").read_text())[1] == RELEASE


def test_every_dependency_is_pinned_within_its_range():
    _, *lines = (ROOT / "constraints.txt").read_text().splitlines()
    pairs = (re.fullmatch(r"([\w.-]+)==([\w.]+)", line).groups() for line in lines)
    pins = {canonicalize_name(name): version for name, version in pairs}
    groups = [PROJECT["build-system"]["requires"], PROJECT["project"]["dependencies"]]
    for group in (*groups, *PROJECT["project"]["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            if not wanted.marker or wanted.marker.evaluate(PINNED_ON):
                assert pins[canonicalize_name(wanted.name)] in wanted.specifier


@pytest.mark.parametrize("left_behind", [False, True])
def test_make_names_the_python_it_needs_and_the_second_try_works(left_behind, tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    old = tmp_path / (".venv/bin/python" if left_behind else "python")
    old.parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 18)")
    old.write_text(f'#!/bin/sh\nPYTHONPATH="{tmp_path}" exec "{sys.executable}" "$@"\n')
    old.chmod(0o755)

    def make(*words):
        options = {"cwd": tmp_path, "env": {"PATH": os.environ["PATH"]}, "text": True}
        return subprocess.run([need("make"), *words], capture_output=True, **options)

    refused = make("run", f"PYTHON={old}")
    (line,) = (refused.stdout + refused.stderr).splitlines()
    assert refused.returncode
    assert f"needs Python {PROJECT['project']['requires-python'][2:]} or newer" in line
    assert make("environment", f"PYTHON={sys.executable}").returncode == 0
    assert (tmp_path / ".venv/bin/python").samefile(sys.executable)
    assert "-m venv" not in make("--dry-run", "run", f"PYTHON={old}").stdout
