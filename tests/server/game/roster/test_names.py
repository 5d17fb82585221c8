import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.game.roster.names import clean_name, tidy, told_apart
from tests.support.positions import refused


@pytest.mark.parametrize(
    "name",
    ["Zoë", "李小龙", "ليلى", "علی\u200cرضا", "क्षत्रिय", "👩🏽‍🚀 Jo", "🇧🇷", "❤️", "<b>&", "Ann Lee"],
)
def test_a_name_takes_any_script_and_emoji(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Ann \n\t Lee ", "Ann Lee"),
        ("A\x00n\x1bn\u202e\u200b", "Ann"),
        ("x" * 100, "x" * 20),
        ("👨‍👩‍👧" * 21, "👨‍👩‍👧" * 20),
        ("x" + "\u0489" * 500, "x" + "\u0489" * 8),
    ],
)
def test_a_name_is_trimmed_limited_and_freed_of_control_characters(typed, shown):
    assert clean_name(typed) == shown


@pytest.mark.parametrize("name", ["", "  ", "\u200b\u200d", "\u3164", "\u0301", "\x00"])
def test_a_name_that_shows_nothing_is_refused(name):
    with refused("bad_name"):
        clean_name(name)


def test_equal_names_are_told_apart():
    assert told_apart("Ana", ["Ben"]) == "Ana"
    assert told_apart("ana", ["ＡNA", "A\u200dna 2"]) == "ana 3"


@given(st.text(st.characters()))
def test_any_text_becomes_one_short_line_that_can_be_stored(text):
    line = tidy(text, 20)
    assert line == line.strip()
    assert len(line.splitlines()) <= 1
    assert len(line.encode()) <= 20 * 9 * 4


@pytest.mark.parametrize(
    "pile", ["\u0344" * 1000 + "\u0334" * 1000, "\u0f73" * 2000, "\u0344\u200b\u0334" * 700]
)
def test_no_long_run_of_marks_is_ever_normalised(pile, monkeypatch):
    """That takes time in the square of its length."""
    given, normalize = [], unicodedata.normalize
    with monkeypatch.context() as patch:
        patch.setattr(unicodedata, "normalize", lambda f, t: given.append(t) or normalize(f, t))
        assert tidy(f"x{pile}y", 140).endswith("y")
    assert max(map(len, given)) < 20


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("Ana\u034f", "Ana"),
        ("Аna", "Ana"),
        ("ΑΝΑ", "ana"),
        ("Ian", "lan"),
        ("IAN", "ian"),
        ("Torn", "Tom"),
        ("B0b", "Bob"),
        ("you", ""),
        ("Yоu", ""),
    ],
)
def test_nobody_can_be_mistaken_for_another_or_for_the_viewer(name, taken):
    assert told_apart(name, [taken]) == f"{name} 2"


@pytest.mark.parametrize(
    ("name", "other"), [("Zoë", "Zoe"), ("Ali", "All"), ("李", "季"), ("ليلى", "ليلا")]
)
def test_names_that_differ_to_the_eye_are_left_alone(name, other):
    assert told_apart(name, [other]) == name
