"""A real Redis with a self-signed certificate. Each piece of advice is also followed."""

import re

import pytest

from server.settings import Settings
from server.store import open_store
from server.store.errors import CannotOpen
from tests.support.programs import four_colors, need
from tools.processes import Redis, free_port


@pytest.fixture
async def port(tmp_path, certificate):
    need(Redis.PROGRAM)
    files = ("--tls-cert-file", certificate[0], "--tls-key-file", certificate[1])
    flags = ("--tls-port", port := free_port(), *files, "--tls-auth-clients", "no")
    async with Redis(tmp_path, *flags):
        yield port


async def advice(url):
    with pytest.raises(CannotOpen) as refusal:
        await open_store(Settings(store=url))
    return re.findall(r"ssl_\w+=\w+", str(refusal.value))


async def test_a_self_signed_redis_is_refused_with_what_to_add(port, certificate, serve):
    url = f"rediss://127.0.0.1:{port}"
    options = await advice(url)
    assert options == ["ssl_ca_certs=FILE", "ssl_cert_reqs=none"]
    for option in options:
        await (await serve(store=f"{url}?{option.replace('FILE', str(certificate[0]))}")).create()


@pytest.mark.parametrize(
    "command", [["serve", "--host", "127.0.0.1", "--port", "0"], ["backup", "copy.db"]]
)
async def test_the_commands_say_so_and_show_no_password(port, command, tmp_path):
    done = four_colors(*command, "--store", f"rediss://:hunter2@127.0.0.1:{port}", cwd=tmp_path)
    assert done.returncode
    assert "add ?ssl_ca_certs=FILE to the URL" in done.stderr
    assert "hunter2" not in done.stderr


async def test_a_certificate_for_another_name_gets_its_own_advice(port, certificate, serve):
    # The resolver reads this as 127.0.0.1, and OpenSSL as a name that the certificate lacks.
    url = f"rediss://127.1:{port}?ssl_ca_certs={certificate[0]}"
    (option,) = await advice(url)
    await (await serve(store=f"{url}&{option}")).create()
