import os
import subprocess
import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

import pytest

from server.settings import BadSetting, Settings
from tests.support.programs import four_colors
from tools.processes import FOUR_COLORS, Process, free_port

ROOT = Path(__file__).parents[3]
SAMPLES = {
    "host": "127.0.0.1",
    "store": "/data/cards.db",
    "backup_dir": "/data/backups",
    "start_empty": "true",
    "share": "cloudflare",
    "public_url": "https://cards.test",
    "trusted_proxies": "10.0.0.0/8, ::1",
    "allowed_origins": "https://a.test,https://b.test",
    "redis_prefix": "cards",
    "log_level": "error",
    "log_format": "json",
    "lan_links": "false",
    "public_metrics": "true",
    "unlimited": "true",
    "max_watchers": "7",
    "operator_password": "open sesame",
    "chat": "false",
    "leaderboard": "false",
    "push_hosts": "push.example.org, 127.0.0.1:9000",
    "push": "false",
    "open_tables": "true",
    "blocked_words": str(Path(__file__).with_name("words.txt")),
}  # any other setting takes a number
NAMES = [setting.name for setting in fields(Settings)]


def read(name, text):
    return getattr(Settings.read(Namespace(), {f"FOUR_COLORS_{name.upper()}": text}), name)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", NAMES)
def test_a_line_of_an_env_file_means_what_it_says_or_is_refused_by_name(name):
    text = SAMPLES.get(name, "2048")
    assert read(name, text) != getattr(Settings(), name)
    for form in ('"{}"', "'{}'", "{}\r", ' "{}" \r'):
        assert read(name, form.format(text)) == read(name, text)
    assert read(name, '""') == getattr(Settings(), name)
    if name in ("site_name", "contact", "operator_password"):  # any text may be meant
        return
    slips = ("{} # why", "{}\t#why", "{} #", '"{}" # why', '"{}', '{}"', "“{}”", "${{X}}", "$X")
    for form in slips:
        with pytest.raises(BadSetting, match=f"^FOUR_COLORS_{name.upper()} "):
            read(name, form.format(text))


@pytest.mark.parametrize(
    "text",
    [
        *("$HOME/cards.db", "/data/${NAME}.db", r"%APPDATA%\cards.db", "~no-such-user/cards.db"),
        *(":memory:", "Memory", "redis", "sqlite:///cards.db", "sqlite:cards.db", "file:cards.db"),
        *("redis:/host", "redis//host", "localhost:6379", "10.0.0.2:6379/0", "[::1]:6379"),
        *("redis:/:hunter2@host", ":hunter2@host:6379", '"redis://:hunter2@host', "a.db\rb"),
    ],
)
def test_a_store_that_is_surely_no_file_is_refused(text):
    with pytest.raises(BadSetting, match=r"^FOUR_COLORS_STORE ") as refusal:
        read("store", text)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        *("memory", "./Memory", "cards", "~/cards.db", "Ana's games/table #2.db", "12:30.db"),
        *(r"C:\Users\a@b\cards.db", "C:/cards.db", r"\\nas\c$\cards.db", "redis/cards.db"),
        *("redis://:pa$word'@host:6379/0", "rediss://host?ssl_ca_certs=/ca.pem"),
    ],
)
def test_a_good_store_keeps_its_meaning(text):
    assert read("store", text) == text


def test_a_comment_after_a_redis_url_is_dropped():
    assert read("store", "redis://host:6379/1 # ours") == "redis://host:6379/1"


@pytest.mark.parametrize("text", ['"cards.db"', "Memory", "$HOME", "cards.db # ours"])
def test_a_store_that_was_made_under_an_odd_name_still_opens(text):
    Path(text).touch()
    assert read("store", text) == text


@pytest.mark.parametrize("name", ["host", "port", "public_url", "redis_prefix", "trusted_proxies"])
@pytest.mark.parametrize("url", ["redis://:hunter2@host", "redis://host?password=hunter2"])
def test_a_password_in_the_wrong_variable_is_not_printed(name, url):
    with pytest.raises(BadSetting) as refusal:
        read(name, url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("text", ["https://${DOMAIN}/", "https://$domain", "https://a.test/?"])
def test_a_public_url_that_would_spoil_every_link_is_refused(text):
    with pytest.raises(BadSetting, match="FOUR_COLORS_PUBLIC_URL"):
        read("public_url", text)


@pytest.mark.parametrize("name", ["site_name", "contact", "operator_password"])
def test_any_line_of_text_is_taken_and_a_control_character_is_not(name):
    for text in (
        "Our \U0001f468\u200d\U0001f469\u200d\U0001f467 cards",
        "Cartes\xa0du\u202fsoir",
        "بازی\u200cها\u200f",
        "纸牌\u3000\U0001fae8 游戏",
    ):
        assert read(name, text) == text
    for text in ("two\nlines", "two\u2028lines", "red \x1b[31m", "caf\udce9 cards"):
        with pytest.raises(BadSetting, match=r"control character|printable"):
            read(name, text)
    with pytest.raises(BadSetting, match=r"(120|200 printable) characters"):
        read(name, "x" * 201)


def test_a_flag_is_checked_as_its_variable_is():
    done = four_colors("serve", "--host", "127.0.0.1", "--store", "redis:/:hunter2@h", cwd=ROOT)
    assert done.returncode == 2
    assert "--store" in done.stderr
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    ("flag", "variables", "port"),
    [
        (None, {"PORT": "3"}, 3),
        (None, {"PORT": "3", "FOUR_COLORS_PORT": "2"}, 2),
        (0, {"PORT": "junk", "FOUR_COLORS_PORT": "2"}, 0),
        (None, {"FOUR_COLORS_PORT": "tcp://10.0.0.1:80"}, 8000),
    ],
)
def test_the_port_is_the_flag_or_our_variable_or_the_platforms(flag, variables, port):
    assert Settings.read(Namespace(port=flag), variables).port == port


def test_a_bad_port_from_the_platform_is_named():
    with pytest.raises(BadSetting, match=r"^PORT must"):
        Settings.read(Namespace(), {"PORT": "http"})


async def test_it_starts_on_a_platform_that_gives_a_port_and_no_home(tmp_path):
    port = free_port()
    variables = {
        "PORT": str(port),
        "FOUR_COLORS_PORT": "tcp://127.0.0.1:80",
        "HOME": str(tmp_path / "nonexistent"),
        "XDG_DATA_HOME": "",
        "PYTHONPATH": str(ROOT),
    }
    async with Process(port, *FOUR_COLORS, "serve", "--host", "127.0.0.1", env=variables):
        assert (tmp_path / "four-colors.db").is_file()


def default_store(**variables):
    """For an account that the system has no entry for, as with `docker run --user`."""
    script = (
        "import pwd; pwd.getpwuid = {}.__getitem__\n"
        "from server.settings import Settings; print(Settings().store)"
    )
    rest = {k: v for k, v in os.environ.items() if k not in ("HOME", "XDG_DATA_HOME")}
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=rest | variables, cwd=ROOT, text=True).strip()


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's folders")
def test_the_default_store_is_in_the_working_folder_only_where_there_is_no_other(tmp_path):
    name = "four-colors/four-colors.db"
    assert default_store() == "four-colors.db"
    assert default_store(HOME=str(tmp_path)) == f"{tmp_path}/.local/share/{name}"
    assert default_store(XDG_DATA_HOME=str(tmp_path)) == f"{tmp_path}/{name}"
