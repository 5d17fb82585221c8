import pytest

from server.web.limits import rates


@pytest.fixture
def limited(serve, monkeypatch):
    """A server with its limits on, and a clock for them that stands still."""
    monkeypatch.setattr(rates, "monotonic", lambda: 1000.0)
    return lambda **settings: serve(unlimited=False, **settings)
