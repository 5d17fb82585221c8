"""For writing your own bot. See docs/bots.md."""

from four_colors.packages import ours

with ours():
    from engine.refusal import Refusal
    from engine.rules import Rules
    from four_colors import moves
    from four_colors.client import Client, Gone
    from protocol.view import View

__all__ = ["Client", "Gone", "Refusal", "Rules", "View", "moves"]
