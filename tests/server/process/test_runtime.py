import subprocess
import sys

WITHOUT_UVLOOP = """
import sys
sys.modules["uvloop"] = None  # as on Windows
from server.process import runtime

async def fail():
    raise ValueError("the real cause")

runtime.run(fail())
"""


def test_without_uvloop_a_traceback_shows_only_its_own_cause():
    done = subprocess.run([sys.executable, "-c", WITHOUT_UVLOOP], capture_output=True, text=True)
    assert done.stderr.endswith("ValueError: the real cause\n")
    assert "uvloop" not in done.stderr
