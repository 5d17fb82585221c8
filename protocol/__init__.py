"""The messages on the socket, and the diff that keeps a view up to date."""

from typing import Final

VERSION: Final = 1
