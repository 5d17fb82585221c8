"""A stand-in service with TLS, whose certificates come from authorities that are made here."""

import asyncio
import socket
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from server.push import delivery
from tests.server.push.stand_in import StandIn
from tests.server.push.test_sending import all_sent, club, stored


def certified(key, name, by, *extensions, days=1):
    """Signed with the key `by`, under the authority's name."""
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={one}") for one in (name, "authority"))
    ends = datetime.now(UTC) + timedelta(days)
    draft = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), ends - timedelta(2), ends
    )
    for extension in (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(by.public_key()),
        *extensions,
    ):
        draft = draft.add_extension(extension, type(extension) is x509.BasicConstraints)
    return draft.sign(by, SHA256()).public_bytes(Encoding.PEM)


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """The server trusts one authority, which it is given as an operator would give it."""
    authority, stranger, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(3))
    only_signs = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    root = certified(authority, "authority", authority, x509.BasicConstraints(True, 0), only_signs)
    (tmp_path / "root.pem").write_bytes(root)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    monkeypatch.setattr(delivery, "RETRY_SECONDS", (0, 0))

    def context(trusted=True, address="127.0.0.1", days=1):
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))])
        chain = certified(key, "service", authority if trusted else stranger, names, days=days)
        secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (tmp_path / "service.pem").write_bytes(chain + secret)
        made = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        made.load_cert_chain(tmp_path / "service.pem")
        made.greetings = []
        made.sni_callback = lambda *_: made.greetings.append(True)
        return made

    return context


async def test_a_service_with_a_good_certificate_gets_the_push(lobby, tls):
    ana, ben = await club(lobby, "Ben")
    async with StandIn(tls()) as service:
        browser = await service.browser().subscribe(ben)
        await ana.do("nudge")
        assert (await browser.told())["body"] == "Ana wants to play."
        await all_sent(lobby)


@pytest.mark.parametrize("fault", [{"trusted": False}, {"address": "127.0.0.2"}, {"days": -1}])
async def test_a_service_with_a_bad_certificate_is_sent_nothing(lobby, tls, fault, caplog):
    ana, ben = await club(lobby, "Ben")
    async with StandIn(context := tls(**fault)) as service:
        browser = await service.browser().subscribe(ben)
        await ana.do("nudge")
        await all_sent(lobby)
    assert context.greetings
    assert (browser.pushes, await stored(lobby, ben)) == ([], [browser.endpoint])
    assert [record.cause for record in caplog.records if hasattr(record, "cause")] == [
        "its certificate was refused"
    ]


async def test_a_python_with_no_roots_of_its_own_uses_the_systems(
    lobby, tls, tmp_path, monkeypatch
):
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "missing"))
    # These are the places where Linux systems keep theirs.
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(tmp_path / "root.pem")])
    ana, ben = await club(lobby, "Ben")
    async with StandIn(tls()) as service:
        browser = await service.browser().subscribe(ben)
        await ana.do("nudge")
        await all_sent(lobby)
        assert (await browser.told())["body"] == "Ana wants to play."


async def test_a_stalled_handshake_holds_up_no_other(tls):
    def shake_hands(port):
        with socket.create_connection(("127.0.0.1", port), timeout=10) as plain:
            delivery._tls().wrap_socket(plain, server_hostname="127.0.0.1").close()

    stalled = asyncio.Queue()
    async with (
        await asyncio.start_server(
            lambda *ends: stalled.put_nowait(ends), "127.0.0.1", 0
        ) as silent,
        await asyncio.start_server(lambda _, end: end.close(), "127.0.0.1", 0, ssl=tls()) as sound,
    ):
        ports = [server.sockets[0].getsockname()[1] for server in (silent, sound)]
        first = asyncio.create_task(asyncio.to_thread(shake_hands, ports[0]))
        reader, writer = await stalled.get()
        await reader.read(1)
        await asyncio.to_thread(shake_hands, ports[1])
        writer.close()
        with pytest.raises((ssl.SSLEOFError, ConnectionError)):  # and not its time-out
            await first
