import pytest

from server.people.blocked_words import BlockedWords

BLOCKED = BlockedWords(["twit", "Bum", "total dölt", "笨蛋", "дурак"])


@pytest.mark.parametrize(
    "text",
    [
        "TWIT",
        "you twít!",
        "tw\u200bit",
        "tw\u034fit",
        "ТWIТ",
        "twіt",
        "ｔｗｉｔ",
        "twit99",
        "a_twit",
        "T0TAL  DOLT",
        "tota1-dolt",
        "你是笨蛋吗",
        "ДУРАК",
        "дypaк",
    ],
)
def test_a_disguise_does_not_help(text):
    assert BLOCKED.found_in(text)


@pytest.mark.parametrize(
    "text", ["Twitty", "outwit", "burn", "Bumble", "total", "笨", "at wit's end", ""]
)
def test_innocent_words_pass(text):
    assert not BLOCKED.found_in(text)
