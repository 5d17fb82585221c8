"""These are the ways in which a store fails."""

from server.errors import UserError


class CannotOpen(UserError):
    """The store cannot be used. The message is one line for the operator."""


class StoreDown(Exception):
    """The store failed, and nothing was written."""


class OutcomeUnknown(StoreDown):
    """The store failed, and the write may or may not have happened."""
