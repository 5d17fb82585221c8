"""This is the base of the errors that end a command with a message, and not with a traceback."""


class UserError(Exception):
    """Whoever ran the command can mend this. The message says what is wrong, in their words."""
