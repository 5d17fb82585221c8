import pytest

from protocol import commands as c
from tests.support.positions import refused


def test_optional_fields_may_be_null_and_unknown_ones_are_ignored():
    frame = '{"type":"play","step":1,"card":"r7","color":null,"call":null,"later":1}'
    assert c.decode(frame) == c.Play(1, "r7")


@pytest.mark.parametrize(
    "frame",
    [
        b"",
        b"[]",
        b"\xff",
        b'{"type":"dance"}',
        b'{"type":"draw"}',
        b'{"type":"draw","step":"1"}',
        b'{"type":"remove","seat":4}',
        b'{"type":"create","name":"\\ud83d"}',
        b'{"type":"create","name":"\xed\xa0\x80"}',
        b'{"type":"ping","x":' + b"[" * 4000,
    ],
)
def test_a_malformed_message_is_refused(frame):
    with refused("bad_message"):
        c.decode(frame)


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ('{"colour":1}', "colour"),
        ('{"last_call":"loud"}', "last_call"),
        ('{"target":"9"}', "target"),
    ],
)
def test_an_unknown_rule_or_value_is_refused_by_name(rules, name):
    with refused("bad_rule") as caught:
        c.decode(f'{{"type":"create","name":"Ana","rules":{rules}}}')
    assert name in caught.value.message


def test_an_error_does_not_repeat_a_long_input():
    with refused("bad_message") as caught:
        c.decode(f'{{"type":"add_bot","level":"{"x" * 3000}"}}')
    assert len(caught.value.message) <= 160
    assert "level" in caught.value.message
