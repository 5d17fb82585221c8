import re

import pytest

from tests.support.catalogues import LANGUAGES, ROOT, SLOT, catalogues, texts_in

PAGE = {
    path: re.sub(r"(?sm)/\*.*?\*/|(?<![:\"'])//.*?$", "", path.read_text(encoding="utf-8"))
    for path in (ROOT / "web_client").rglob("*.js")
    if path.parent.name not in ("locales", "built")
}
SERVER = "".join(
    path.read_text(encoding="utf-8")
    for folder in ("engine", "protocol", "server")
    for path in (ROOT / folder).rglob("*.py")
)
ERRORS = set(re.findall(r'(?:Refusal|refuse|turn_away)\(\s*"(\w+)"', SERVER))
# Those in a table of refusals are pairs of a code and a sentence.
ERRORS |= set(re.findall(r'[:=] \(\s*"([a-z_]+)",\s*"[A-Z][^"]*\."', SERVER))
ERRORS |= {"banned", "erased", "already_banned", "not_banned"}  # chosen at run time

# The page never sends what causes these, or only the operator's page does.
NOT_FOR_PLAYERS = set(
    """already_drew already_joined bad_day bad_message bad_method bad_origin bad_request
    color_needed empty_seat in_use no_challenge no_operator no_result no_upgrade not_allowed
    not_at_table not_banned not_found not_idle not_in_club not_in_hand not_joined not_solo
    nothing_drawn seat_needed target_needed try_again wrong_password""".split()  # noqa: SIM905
)


def forms_of(text):
    return text if isinstance(text, dict) else {"other": text}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_catalogue_has_every_text_with_its_slots_and_plural_forms(language):
    english, texts, needed = texts_in("en"), texts_in(language), catalogues()[language]["forms"]
    assert texts.keys() == english.keys()
    assert texts["direction"] in ("ltr", "rtl")
    for key, text in texts.items():
        slots = set(SLOT.findall(forms_of(english[key])["other"]))
        if isinstance(text, dict) or isinstance(english[key], dict):
            assert set(forms_of(text)) == set(needed), key
            assert "count" in slots or isinstance(english[key], dict), key
        for form, words in forms_of(text).items():
            spelled_out = {"count"} & slots if form in ("zero", "one", "two") else set()
            assert set(SLOT.findall(words)) | spelled_out == slots, key
            assert words.strip(), key
            assert not {"{", "}"} & set(SLOT.sub("", words)), key


def test_every_text_is_used():
    source = "".join(PAGE.values())
    named = set(re.findall(r'"([\w.]+)"', source)) | {"direction"}
    groups = re.findall(r"`([a-z][\w.]*\.)\$\{", source)
    groups += [f"{group}." for group in re.findall(r'(?:textsOf|choiceFor)\("([\w.]+)"', source)]
    groups += ["result.round.", "result.match."]
    groups += ["notification."]  # the server sends these
    unused = {
        key for key in texts_in("en") if key not in named and not key.startswith(tuple(groups))
    }
    assert unused == set()


@pytest.mark.parametrize("group", ["error", "why", "highlight", "preset", "about", "rule"])
def test_a_text_for_a_code_of_the_servers_has_that_code(group):
    keys = [key for key in texts_in("en") if key.startswith(f"{group}.")]
    names = {key.split(".")[1] for key in keys if f'"{key}"' not in "".join(PAGE.values())}
    assert {name for name in names if not re.search(rf'"{name}"|    {name}:', SERVER)} == set()


def test_every_error_that_a_player_can_meet_has_a_text():
    assert {code for code in ERRORS if f"error.{code}" not in texts_in("en")} == NOT_FOR_PLAYERS


def test_no_sentence_is_written_into_the_pages_code():
    words = re.compile(r"""["`]([A-Z][a-z]{2,}[.!?…]?|[A-Z][a-z]+ [a-z]{2,}[^"`]*)["`]""")
    found = {
        text
        for path, source in PAGE.items()
        if path.parent.name != "operator"
        for text in words.findall(source)
    }
    assert found - {"Dot", "Pip", "Zig", "Enter", "Escape", "Digit", "Key", "Esc"} == set()


def test_english_is_spelled_as_the_games_name_is():
    british = re.compile("colour|customise|anticlockwise", re.IGNORECASE)
    assert [key for key, text in texts_in("en").items() if british.search(str(text))] == []
