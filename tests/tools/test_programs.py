import pytest

from tools import programs
from tools.programs import PINS, find


@pytest.mark.parametrize("name", [*PINS, "chromium"])
def test_the_fetched_program_is_used_whatever_is_on_the_path(name, tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "TOOLS", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "installed"))
    monkeypatch.delenv("CHROMIUM", raising=False)
    package, version, file = PINS.get(name, (name, "1", f"bin/{name}"))
    fetched, record = tmp_path / name / file, f"{name}/conda-meta/{package}-{version}-0.json"
    for path in (tmp_path / "installed" / name, fetched, tmp_path / record):
        path.parent.mkdir(parents=True)
        path.touch(0o755)
    assert find(name) == str(fetched)


def test_a_program_fetched_under_an_earlier_pin_counts_as_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "TOOLS", tmp_path)
    (tmp_path / "caddy/conda-meta").mkdir(parents=True)
    (tmp_path / "caddy/conda-meta/caddy-2.6.2-0.json").touch()
    assert find("caddy") is None


async def test_the_redis_in_tests_is_the_program_that_was_asked_for(redis, pytestconfig):
    asked = pytestconfig.getoption("redis")
    about = await redis.tell("INFO")
    assert about[asked.replace("-server", "_version")] == PINS[asked].version
