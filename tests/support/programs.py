import os
import subprocess

import pytest

from tools.processes import FOUR_COLORS
from tools.programs import find


def missing(what, how):
    message = f"needs {what}: {how}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def need(program):
    return find(program) or missing(program, "`make test` fetches it, or says how to")


def four_colors(*arguments, **options):
    command = [*FOUR_COLORS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
