import re
import shlex
from glob import glob
from importlib.util import find_spec
from pathlib import Path

from server.cli import parse

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def test_every_command_works_as_written_with_only_the_checkouts_venv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in re.findall(r"(?<= )[\w/]+\.py\b", f"{TEXT} class/ana.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    commands = re.findall(r"(?m)(?:^|`)((?:\.venv/bin/)?(?:four-colors|python) \S[^`\n]*)", TEXT)
    assert len(commands) > 10
    for program, *words in (shlex.split(command, comments=True) for command in commands):
        assert program.startswith(".venv/bin/"), (program, words)
        if program.endswith("four-colors"):
            parse([each for word in words for each in glob(word) or [word]])
        elif words[0] == "-m":
            assert find_spec(words[1])


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_and_path_leads_to_a_file_and_a_heading():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        text = page.read_text(encoding="utf-8")
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / link if link else page
            assert target.exists(), (page.name, link)
            assert not anchor or anchor in anchors(target), (page.name, link, anchor)
    folders = "engine|protocol|server|web_client|four_colors|tests|tools|deploy"
    paths = set(re.findall(rf"`((?:{folders})/[\w./]*)`", TEXT))
    assert {path for path in paths if not (ROOT / path).exists() and "fives" not in path} == set()
