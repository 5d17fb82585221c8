"""This is how every layer says no to a request."""


class Refusal(Exception):
    """A request that cannot be granted. Nothing has changed."""

    def __init__(self, code: str, message: str, detail: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.detail = detail
