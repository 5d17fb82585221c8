import ssl

import pytest
from websockets.asyncio.server import serve

from four_colors import Client


async def test_a_python_with_no_roots_of_its_own_uses_the_systems(
    certificate, tmp_path, monkeypatch
):
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "missing"))
    systems_roots = []  # the places where Linux systems keep theirs
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", systems_roots)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)
    async with serve(lambda socket: socket.send("hello"), "127.0.0.1", 0, ssl=context) as server:
        client = Client(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/", "Ana")
        with pytest.raises(ssl.SSLCertVerificationError):
            await client._dial()
        systems_roots.append(str(certificate[0]))
        async with client._dial() as socket:
            assert await socket.recv() == "hello"
