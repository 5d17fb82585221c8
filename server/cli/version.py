"""This module has the release's number, and a digest that tells any two states of the code apart.

pip keeps what is installed if its version is the same, so the digest is part of the version. It is
taken from the files, as a build may have no git. The build runs this module alone, by its path.
"""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

RELEASE = "3.0.0"
PACKAGES = ("engine", "four_colors", "protocol", "server", "web_client")
_ROOT = Path(__file__).parents[2]


def build() -> str:
    """Give a short digest of every file in the packages."""
    paths = (path for package in PACKAGES for path in (_ROOT / package).rglob("*"))
    return _digest(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def package_version() -> str:
    """Give the version that pip sees.

    It has a digest of pyproject.toml too, because a change of dependencies alone must also be
    installed.
    """
    return f"{RELEASE}+{build()}.{_digest([_ROOT / 'pyproject.toml'])}"


def _digest(files: Iterable[Path]) -> str:
    whole = sha256()
    for name in sorted(file.relative_to(_ROOT).as_posix() for file in files):
        whole.update(name.encode() + sha256((_ROOT / name).read_bytes()).digest())
    return whole.hexdigest()[:8]
