"""No file is opened as text by accident, which Linux would forgive.

On Windows, text has the local code page unless an encoding is named. A descriptor is in text mode
there too, unless it has O_BINARY, and opening it to write cuts off a last byte of 0x1A.
ruff's rule for this sees only the paths whose type it can tell, and no descriptor or subprocess.
"""

import ast
from pathlib import Path

import pytest

from server.cli.version import PACKAGES

ROOT = Path(__file__).parent.parent
SUBPROCESSES = {"run", "Popen", "call", "check_call", "check_output"}
TEMPORARY = {"TemporaryFile", "NamedTemporaryFile", "SpooledTemporaryFile"}
# Where the encoding is, among the arguments of what is always text.
ALWAYS_TEXT = {"read_text": 0, "write_text": 1, "TextIOWrapper": 1, "FileHandler": 2}


def is_careless(call):
    whole = ast.unparse(call.func)
    name, named = whole.rpartition(".")[2], {one.arg: one.value for one in call.keywords}

    def mode(position, default):
        given = named.get("mode") or next(iter(call.args[position:]), ast.Constant(default))
        return given.value if isinstance(given, ast.Constant) else None

    if whole == "os.open":
        return not any(flag in ast.unparse(call) for flag in ("O_BINARY", "O_DIRECTORY"))
    if "encoding" in named:
        return False
    if name in ALWAYS_TEXT:
        return len(call.args) <= ALWAYS_TEXT[name]
    if name in SUBPROCESSES:
        return bool(named.keys() & {"text", "universal_newlines", "errors"})
    if name in TEMPORARY:
        return "b" not in (mode(0, "b") or "")
    if whole in ("open", "io.open", "os.fdopen"):
        return "b" not in (mode(1, "r") or "")
    if name == "open":  # a path's takes a mode first, and other things' take something else
        return "b" not in (mode(0, "r") or "b")
    return name in ("popen", "getoutput", "getstatusoutput")


def careless_lines(source):
    nodes = list(ast.walk(ast.parse(source)))
    awaited = {node.value for node in nodes if isinstance(node, ast.Await)}
    calls = (node for node in nodes if isinstance(node, ast.Call) and node not in awaited)
    return [call.lineno for call in calls if is_careless(call)]


def test_the_source_names_an_encoding_or_asks_for_bytes():
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    assert ROOT / "server/store/sqlite/checkpoints.py" in paths
    assert not [f"{path}:{line}" for path in paths for line in careless_lines(path.read_bytes())]


@pytest.mark.parametrize(
    ("careless", "careful"),
    [
        ("os.open(path, os.O_RDWR)", "os.open(path, os.O_RDWR | os.O_BINARY)"),
        ("open(path)", "open(path, 'rb')"),
        ("open(path, mode)", "open(path, mode, encoding='utf-8')"),
        ("os.fdopen(number, 'w')", "os.fdopen(number, mode='wb')"),
        ("path.open()", "await store.open()"),
        ("path.open('a')", "path.open('ab')"),
        ("path.read_text()", "path.read_text('utf-8')"),
        ("path.write_text(text)", "path.write_text(text, 'utf-8')"),
        ("NamedTemporaryFile('w')", "NamedTemporaryFile()"),
        ("subprocess.run(words, text=True)", "subprocess.run(words, encoding='utf-8')"),
        ("Popen(words, errors='replace')", "Popen(words)"),
        ("os.popen(line)", "socket.send(frame, text=True)"),
    ],
)
def test_the_check_tells_one_from_the_other(careless, careful):
    assert careless_lines(f"{careful}\n{careless}") == [2]
