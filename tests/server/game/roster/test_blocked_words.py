import pytest

from server.game.roster.blocked_words import BlockedWords
from server.game.roster.names import spelt_out

BLOCKED = BlockedWords(["twit", "Bum", "total dolt", "笨蛋", "дурак"])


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
        "T0TAL  DÖLT",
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


@pytest.mark.parametrize(
    ("entry", "blocked", "passed"),
    [
        ("13.", ["你13.", "13."], ["我有13张牌", "13"]),
        ("a$$", ["you A$$!"], ["a card", "a$"]),
        ("@ss", ["@ss"], ["ss"]),
        ("s&m", ["S&M", "s & m"], ["it's m"]),
        ("-1", ["-1"], ["1", "2-1"]),
        ("$$$", ["win $$$"], ["$"]),
        ("he'll", ["he’ll"], ["hell", "he ll"]),
        ("half-wit", ["half wit", "half_wit", "half-wit"], ["half", "wit"]),
        ("🖕", ["a🖕🏽"], ["👍"]),
        ("🇪🇸", ["🇪🇸"], ["🇩🇪🇸🇪"]),
        ("ano", ["ano", "áno"], ["año", "AÑO", "an\u0303o", "an\u200d\u0303o"]),
        ("coño", ["COÑO", "con\u0303o", "cóño"], ["cono"]),
        ("бои", ["бои"], ["бой"]),
        ("total dölt", ["TOTAL DÖLT", "tótal do\u0308lt"], ["total dolt", "tötal dólt"]),
        ("SİK", ["sik", "SİK"], ["silk"]),
        ("كلب", ["كَلْب", "كـلـب"], ["كلبة"]),
        ("奶", ["奶", "奶!", "好 奶", "a奶"], ["奶奶", "牛奶", "一奶"]),
        ("かは", ["あかはな"], ["かば"]),
        ("fit", ["ﬁt"], ["ﬃt"]),
    ],
)
def test_an_entry_blocks_what_it_says_and_no_more(entry, blocked, passed):
    words = BlockedWords([entry])
    assert [text for text in blocked + passed if words.found_in(text)] == blocked


def test_no_character_grows_much_when_spelt_out_and_padding_hides_nothing():
    assert max(len(spelt_out(chr(code))) for code in range(0x20000)) <= 4
    assert BLOCKED.found_in("\ufdfa" * 135 + " twit")
