import re
import subprocess
import sys
from dataclasses import fields

import pytest

from server import cli
from server.settings import Settings


def help_of(capsys, *words):
    with pytest.raises(SystemExit):
        cli.main(list(words))
    return "".join(capsys.readouterr())


@pytest.mark.parametrize("words", [[], ["--help"]])
def test_the_commands_are_grouped_by_who_they_are_for(capsys, words):
    text = help_of(capsys, *words)
    groups = re.findall(r"^([a-z ]+):\n((?:  \w.*\n)+)", text, re.MULTILINE)
    assert {title: re.findall(r"(?m)^  (\w+)", lines) for title, lines in groups} == {
        "playing": ["review", "verify"],
        "hosting": ["serve", "backup", "restore", "load"],
        "operating": ["board", "ban", "unban", "close", "notice", "vouch"],
        "writing bots": ["simulate", "tournament", "bot", "schema"],
    }
    assert max(map(len, text.splitlines())) < 80


def test_serve_begins_with_what_most_hosts_need_and_leaves_no_setting_out(capsys):
    flags = re.findall(r"(?m)^  --([\w-]+)", help_of(capsys, "serve", "--help"))
    assert flags[:5] == ["share", "port", "store", "public-url", "trusted-proxies"]
    assert sorted(flags) == sorted(field.name.replace("_", "-") for field in fields(Settings))


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("--help", {"msgspec", "asyncio"}),
        ("verify replay.json", {"server.store", "asyncio"}),
        ("simulate", {"server.store", "tqdm"}),
        ("serve", {"server.cli.bot_files", "tqdm"}),
    ],
)
def test_a_command_loads_only_what_it_needs(words, unwanted):
    script = """import atexit, sys, server.cli
atexit.register(lambda: print(*sys.modules))
server.cli.parse(sys.argv[1:])"""
    loaded = subprocess.check_output([sys.executable, "-c", script, *words.split()], text=True)
    assert "server.cli" in loaded.split()
    assert not unwanted.intersection(loaded.split())
