"""The cover on a shared device hides every field of a view that can name a card in a hand."""

import inspect
import re
from pathlib import Path

from protocol.view import OwnView

PARTY = Path(__file__).parents[2] / "web_client/net/party.js"


def test_every_field_of_ones_own_that_holds_a_card_is_covered():
    covered = re.search(r"OF_THE_HAND = \[(.*?)\]", PARTY.read_text(), re.DOTALL)[1]
    fields = re.findall(r"^    (\w+): ([^=]*)=", inspect.getsource(OwnView), re.MULTILINE)
    with_cards = {name for name, type in fields if re.search("Card|Shown|Hint", type)}
    assert {"hand", "hint", "gave"} <= with_cards <= set(re.findall(r"\w+", covered))
