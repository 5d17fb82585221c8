"""A Redis URL means what it says, or is refused. Nothing here connects."""

import string
import traceback

import pytest

from server.store.errors import CannotOpen
from server.store.redis.url import pool_for


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:/hunter2@127.0.0.1", "%2F"),
        ("redis://:hunter2/hunter2@127.0.0.1:6379/0", "%2F"),
        ("redis://ana:4242/hunter2@127.0.0.1", "%2F"),
        ("redis://:hunter2@hunter2/4242@127.0.0.1", "%2F"),
        ("redis://:4242?hunter2@127.0.0.1", "%3F"),
        ("redis://:4242#hunter2@127.0.0.1", "%23"),
        ("redis://127.0.0.1?password=4242#hunter2", "%23"),
        ("redis://:[hunter2@127.0.0.1", "%5B"),
        ("redis://:4242", "no host"),
        ("redis://:hunter2@/0", "no host"),
        ("redis://hunter2..4242", "not a valid name"),
        ("redis://ana:hunter2", "port"),
        ("redis://127.0.0.1:424242", "port"),
        ("redis://:hunter2@127.0.0.1/cards", "database that is not a number"),
        ("redis://127.0.0.1/1/2", "database that is not a number"),
        ("redis://127.0.0.1/-1", "database that is not a number"),
        ("redis://127.0.0.1?db=cards", "database that is not a number"),
        ("redis://127.0.0.1/1?db=2", "two databases"),
        ("redis://127.0.0.1?password=4242&hunter2", "unknown option"),
        ("redis://127.0.0.1?decode_responses=yes", "unknown option"),
        ("rediss://127.0.0.1?ssl_ca_cert=/ca.pem", "unknown option.*ssl_ca_certs"),
        ("redis://127.0.0.1?ssl_ca_certs=/ca.pem", "rediss://"),
        ("rediss://127.0.0.1?ssl_cert_reqs=hunter2", "value"),
    ],
)
def test_a_url_that_could_be_misread_is_refused_with_its_cause(url, cause):
    with pytest.raises(CannotOpen, match=cause) as refusal:
        pool_for(url)
    said = "".join(traceback.format_exception(refusal.value, limit=0))
    assert "hunter2" not in said
    assert "4242" not in said


@pytest.mark.parametrize("form", ["{}hunter2", "4242{}hunter2", "hunter2{}", "a@hunter2{}x=4242"])
def test_a_password_with_any_sign_is_read_whole_or_refused(form):
    for sign in string.punctuation:
        password = form.format(sign)
        try:
            read = pool_for(f"redis://:{password}@127.0.0.1:7000/2").connection_kwargs
        except CannotOpen:
            assert sign in "/?#[]"
        else:
            meant = {"password": password, "host": "127.0.0.1", "port": 7000, "db": 2}
            assert meant.items() <= read.items()


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (":hunter2@a,b", "no service"),
        (":hunter2@a,/cards", "no host.*SERVICE"),
        (":hunter2,4242/cards", "no host"),
        ("a,b:hunter2/cards", "port"),
        ("a,::1/cards", "no host"),
        (":4242/hunter2@a/cards", "%2F"),
        (":4242@hunter2?4242@a/cards", "%3F"),
        ("a/cards?sentinel_password=4242#hunter2", "%23"),
        ("a/cards?sentinel_password=4242&hunter2", "unknown option.*sentinel_password"),
        ("a/cards/hunter2", "database that is not a number"),
        ("a/cards?ssl_ca_certs=/ca.pem", r"rediss\+sentinel://"),
    ],
)
def test_a_url_of_sentinels_is_read_as_strictly(rest, cause):
    test_a_url_that_could_be_misread_is_refused_with_its_cause(f"redis+sentinel://{rest}", cause)


def test_a_url_of_sentinels_gives_each_its_address_and_password():
    pool = pool_for("redis+sentinel://:a,b@%2F@one,[::1]:7000,[::1]/cards/2?sentinel_password=c@d")
    assert (pool.service_name, pool.connection_kwargs["db"]) == ("cards", 2)
    assert pool.connection_kwargs["password"] == "a,b@/"
    read = [one.connection_pool.connection_kwargs for one in pool.sentinel_manager.sentinels]
    assert [(one["host"], one["port"], one["password"], one.get("db")) for one in read] == [
        ("one", 26379, "c@d", None),
        ("::1", 7000, "c@d", None),
        ("::1", 26379, "c@d", None),
    ]
