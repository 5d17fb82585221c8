"""Nothing here connects."""

from argparse import ArgumentParser

import pytest

from server.features.push.endpoints import service_of
from server.settings import Settings


@pytest.mark.parametrize(
    "endpoint",
    [
        "https://fcm.googleapis.com/fcm/send/a:b-c_d",
        "https://updates.push.services.mozilla.com:443/wpush/v2/a",
        "https://wns2-par02p.notify.windows.com/w/?token=a%2bb",
        "https://web.push.apple.com/a",
    ],
)
def test_the_browsers_own_services_are_allowed(endpoint):
    assert service_of(endpoint, ())


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://me@fcm.googleapis.com/a",
        "https://fcm.googleapis.com@other.test/a",
        "https://fcm.googleapis.com.other.test/a",
        "https://other.test\\.push.apple.com/a",
        "https://other.test#.push.apple.com/a",
        "https://notpush.apple.com/a",
        "https://fcm.googleapis.com/a\r\nB: c",
        "https://fcm.googleapis.com/a\n",
        "https://fcm.googleapis.com/" + "a" * 2048,
        "https://127.0.0.1/a",
        "http://localhost/a",
    ],
    ids=lambda endpoint: endpoint[:50],
)
def test_anything_else_is_not(endpoint):
    assert not service_of(endpoint, ())


def test_the_flag_adds_hosts_and_only_a_loopback_one_may_use_plain_http():
    parser = ArgumentParser()
    Settings.add_flags(parser, "push", "push_hosts")
    flags = parser.parse_args(["--push-hosts", "a.test,b.test:8443", "127.0.0.1:9000", "::1"])
    named = Settings.read(flags, {}).push_hosts
    for good in (
        "https://a.test",
        "https://b.test:8443",
        "http://127.0.0.1:9000",
        "http://[::1]:5",
    ):
        assert service_of(f"{good}/a", named)
    for bad in ("http://a.test", "https://a.test:8443", "http://b.test:8443", "http://127.0.0.1:5"):
        assert not service_of(f"{bad}/a", named)
