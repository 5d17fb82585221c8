import pytest

from server.settings import Settings
from server.settings.values import networks
from server.web import origins
from server.web.origins import client_address

BEHIND_PROXIES = Settings(trusted_proxies=networks("10.0.0.0/8,fd00::/8"))


@pytest.mark.parametrize(
    ("forwarded", "address"),
    [
        ("203.0.113.5:4711", "203.0.113.5"),
        ("[2001:db8::5]:4711", "2001:db8::/64"),
        ("[2001:db8::5]", "2001:db8::/64"),
        ("[::ffff:203.0.113.5]:4711", "203.0.113.5"),
        ("198.51.100.9:1, 203.0.113.5:2,10.0.0.3:3 , [fd00::3]:4", "203.0.113.5"),
        ("203.0.113.5, unknown", "10.0.0.2"),
        ("203.0.113.5:", "10.0.0.2"),
        ("203.0.113.5:http", "10.0.0.2"),
        ("[2001:db8::5", "10.0.0.2"),
        ("", "10.0.0.2"),
    ],
)
def test_a_forwarded_address_counts_with_a_port_or_in_brackets(forwarded, address):
    assert client_address("10.0.0.2", forwarded, BEHIND_PROXIES) == address
    assert client_address("192.0.2.1", forwarded, BEHIND_PROXIES) == "192.0.2.1"


@pytest.mark.parametrize("filler", ["10.0.0.3:1,", "[fd00::3],", ",", ":", "1.", "["])
def test_little_of_a_huge_header_is_parsed(monkeypatch, filler):
    parsed, parse = [], origins.ip_address
    monkeypatch.setattr(origins, "ip_address", lambda text: parsed.append(text) or parse(text))
    junk = filler * (65_536 // len(filler))
    client_address("10.0.0.2", junk.removesuffix(","), BEHIND_PROXIES)
    assert client_address("10.0.0.2", f"{junk},203.0.113.5:1", BEHIND_PROXIES) == "203.0.113.5"
    assert len("".join(parsed)) < 1000


@pytest.mark.parametrize("named", ["127.0.0.1", "::1", "127.0.0.0/8"])
def test_a_proxy_on_localhost_is_trusted_at_either_of_its_addresses(named):
    settings = Settings(trusted_proxies=networks(named))
    for peer in ("127.0.0.1", "::1", "::ffff:127.0.0.1"):
        assert client_address(peer, "203.0.113.5", settings) == "203.0.113.5"
    assert not origins.is_trusted("::2", settings)
    assert not origins.is_trusted("::1", BEHIND_PROXIES)


def test_only_this_machine_and_its_networks_are_private():
    private = ["127.0.0.1", "::1", "10.0.0.7", "172.18.0.2", "fd00::3", "::ffff:192.168.1.9"]
    public = ["11.0.0.7", "2a00::1", "::ffff:11.0.0.7", ""]
    assert list(filter(origins.is_private, private + public)) == private
