"""The page's unit tests, which Node.js runs, and the lint's check for import circles."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.catalogues import ROOT
from tests.support.programs import missing, need

BIOME = ROOT / "node_modules/.bin/biome"


def node(*arguments, cwd=ROOT):
    command = [need("node"), *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=120)


@pytest.mark.parametrize("name", sorted(p.name for p in Path(__file__).parent.glob("*.test.mjs")))
def test_a_module_of_the_page(name):
    done = node("--test", "--test-reporter=tap", f"tests/web_client/{name}")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^# pass [1-9]", done.stdout, re.MULTILINE)


@pytest.mark.parametrize("back", ['import "./a.js";', 'export const a = import("./a.js");'])
def test_the_lint_refuses_an_import_circle(tmp_path, back):
    if not BIOME.exists():
        missing("Biome", "install Node.js and run `npm ci`")
    shutil.copy(ROOT / "biome.json", tmp_path)
    (tmp_path / "web_client").mkdir()
    (tmp_path / "web_client/a.js").write_text('import "./b.js";\n')
    (tmp_path / "web_client/b.js").write_text(f"{back}\n")
    done = node(BIOME, "ci", "--error-on-warnings", cwd=tmp_path)
    assert done.returncode == 1
    assert "noImportCycles" in done.stdout + done.stderr
