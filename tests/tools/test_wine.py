"""What can be checked with no Wine. `make wine` runs the trials themselves."""

import subprocess
import sys

from tools.programs import ROOT


def run_tool(folder, *words):
    """Run it with `folder` as the whole PATH."""
    command = [sys.executable, "-m", "tools.wine", "--folder", folder / "windows", *words]
    options = {"cwd": ROOT, "env": {"PATH": str(folder)}, "text": True}
    return subprocess.run(command, capture_output=True, **options)


def test_without_wine_it_says_what_to_install_and_fetches_nothing(tmp_path):
    done = run_tool(tmp_path)
    assert done.returncode == 1
    assert done.stderr.endswith("apt install wine wine64\n")
    assert not any(tmp_path.iterdir())


def test_an_unknown_trial_is_refused_with_the_known_ones(tmp_path):
    done = run_tool(tmp_path, "serv")
    assert done.returncode == 2
    assert "no trial called serv: choose from serve, " in done.stderr
