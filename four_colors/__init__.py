"""A client for writing your own bot. See docs/bots.md."""

from engine.refusal import Refusal
from engine.rules import Rules
from four_colors.client import Client, Gone
from protocol.view import View

__all__ = ["Client", "Gone", "Refusal", "Rules", "View"]
