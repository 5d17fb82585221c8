import os
import shutil
import subprocess

import pytest

from tools.processes import FOUR_COLORS


def missing(what, how):
    message = f"needs {what}: {how}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def need(program):
    return shutil.which(program) or missing(program, f"install the {program} package")


def four_colors(*arguments, **options):
    command = [*FOUR_COLORS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
