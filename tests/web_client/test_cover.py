"""The cover on a shared device hides every field of a view that can name a card in a hand."""

import re
from pathlib import Path

import msgspec

from protocol.view import OwnView

PARTY = Path(__file__).parents[2] / "web_client/net/party.js"


def test_every_field_of_ones_own_that_holds_a_card_is_covered():
    covered = re.search(r"OF_THE_HAND = \[(.*?)\]", PARTY.read_text(), re.DOTALL)[1]
    with_cards = {
        field.name
        for field in msgspec.structs.fields(OwnView)
        if '"W4"' in msgspec.json.encode(msgspec.json.schema(field.type)).decode()
    }
    assert {"hand", "hint", "gave"} <= with_cards <= set(re.findall(r"\w+", covered))
