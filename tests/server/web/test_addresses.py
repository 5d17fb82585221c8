from types import SimpleNamespace

import ifaddr
import pytest

from server.settings import Settings
from server.settings.values import networks
from server.web import addresses

WIFI = ("Intel(R) Wi-Fi 6 AX201 160MHz", "172.20.3.7")


@pytest.fixture
def machine(monkeypatch):
    """Its adapters and its clock are the test's to set."""
    machine = SimpleNamespace(adapters=[WIFI], now=0, listed=0)

    def get_adapters():
        machine.listed += 1
        return [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in machine.adapters]

    monkeypatch.setattr(ifaddr, "get_adapters", get_adapters)
    monkeypatch.setattr(addresses, "time", SimpleNamespace(monotonic=lambda: machine.now))
    addresses._recent_lan_url.cache_clear()
    return machine


@pytest.mark.parametrize(
    "other",
    [
        ("Microsoft Wi-Fi Direct Virtual Adapter #2", "192.168.137.1"),
        ("Microsoft Wi-Fi Direct Virtual Adapter", "192.168.49.1"),
        ("Microsoft Hosted Network Virtual Adapter", "192.168.173.1"),
        ("Realtek PCIe GbE Family Controller", "192.168.137.1"),
        ("wlp2s0", "10.42.0.1"),
        ("bridge100", "192.168.2.1"),
        ("Bluetooth Device (Personal Area Network)", "192.168.44.1"),
        ("Cisco AnyConnect Virtual Miniport Adapter", "10.8.0.2"),
        ("WireGuard Tunnel", "10.8.0.2"),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
    ],
)
def test_a_hotspot_or_a_tunnel_comes_after_the_real_network_and_is_printed_too(machine, other):
    machine.adapters = [other, WIFI]
    assert addresses.link_base(Settings(), "localhost:80", 80) == "http://172.20.3.7:80/"
    friends = addresses.greeting(Settings(), 80).partition("Friends:")[2]
    addresses_shown = friends.partition("That is for this network")[0].split()
    assert addresses_shown == ["http://172.20.3.7:80/", "or", f"http://{other[1]}:80/"]


def test_a_network_joined_comes_before_ones_own_hotspot_and_that_before_a_bridge(machine):
    machine.adapters = [("docker0", "192.168.0.1"), ("wlan1", "10.42.0.1"), ("wlan0", "10.42.1.9")]
    found = addresses.lan_addresses(ifaddr.get_adapters())
    assert found == ["10.42.1.9", "10.42.0.1", "192.168.0.1"]


def test_many_sockets_share_one_look_at_the_adapters_and_a_new_network_is_noticed(machine):
    for _ in range(50):
        addresses.link_base(Settings(), "localhost", 80)
    assert machine.listed == 1
    machine.adapters, machine.now = [("wlan0", "192.168.1.5")], 5
    assert addresses.link_base(Settings(), "localhost", 80) == "http://192.168.1.5:80/"


def test_a_container_never_names_its_own_address(machine):
    settings = Settings(lan_links=False)
    assert addresses.link_base(settings, "localhost:80", 8000) is None
    assert WIFI[1] not in addresses.greeting(settings, 8000)


@pytest.mark.parametrize(
    ("settings", "adapters", "advice"),
    [
        (Settings(lan_links=False), [WIFI], "set FOUR_COLORS_PUBLIC_URL"),
        (Settings(host="127.0.0.1"), [WIFI], "leave out --host"),
        (Settings(public_url="http://localhost:80/"), [WIFI], "give --public-url another"),
        (Settings(), [("lo", "127.0.0.1")], "connect it to their network"),
    ],
)
def test_the_greeting_says_what_to_do_when_links_are_local(machine, settings, adapters, advice):
    machine.adapters = adapters
    greeting = addresses.greeting(settings, 80)
    assert "only on this computer" in greeting
    assert advice in greeting


def test_the_greeting_names_a_store_file_and_a_proxy_but_never_a_redis_url():
    behind = Settings(host="127.0.0.1", trusted_proxies=networks("127.0.0.1"), store="/data/c.db")
    greeting = addresses.greeting(behind, 80)
    assert ("/data/c.db" in greeting, "your proxy's address" in greeting) == (True, True)
    assert "secret" not in addresses.greeting(Settings(store="redis://:secret@db"), 80)
