import json
from argparse import ArgumentTypeError
from pathlib import Path

import pytest

from server.settings.word_list import word_list

WORDS = word_list(str(Path(__file__).with_name("words.txt")))


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "words.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return word_list(str(path))

    return read


def each(form):
    return "".join(form.format(word, n=n) + "\n" for n, word in enumerate(WORDS, 1))


@pytest.mark.parametrize(
    "form",
    [
        *("{}\r", "\ufeff{}", " \t{}\xa0\n", "{},", "{};;\n;;", "{}\t", "{}、"),
        *('"{}"', "'{}',", "“{}”", "« {} »", '"{}"\n""', "`{}`"),
        *("- {}", "* {}", "•\t{}", "•{}", "\uf0b7\t{}", "- [x] {}", '  - "{}"'),
        *("{n}. {}", "{n})\t{}", "({n}) {}", "{n}、{}", "{n}.{}"),
        *("# school\n{}", "#school\n{}", "// school\n{}", "{} # a, b", "{}, // why", '"{}"\t#why'),
    ],
)
def test_what_is_plainly_no_part_of_a_word_is_passed_over(read, form):
    assert read(each(form)) == WORDS == ("turnip", "swede", "leek", "total dolt", "coño", "笨蛋")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        *((gap.join(WORDS), 1, "one a line") for gap in (", ", ";", "\t", "|", " / ", "、")),
        ("# ours\nturnip\n\nswede, leek", 4, "commas"),
        ('"turnip","swede"', 1, "commas"),
        ("word,severity\n" + each("{},high"), 1, "columns"),
        (each("{}    high"), 1, "columns"),
        ("Vegetables:\n" + each("- {}"), 1, "heading"),
        ("Vegetables\n-----\n" + each("{}"), 2, "stray symbol"),
        (json.dumps(WORDS), 1, "JSON"),
        (json.dumps({"words": WORDS}, indent=2), 1, "JSON"),
        *((each(form), 1, "wildcard") for form in ("{}*", "*{}*", "%{}%", r"\b{}\b", "^{}$")),
        *((each(form), 1, "note") for form in ("{} (rude)", "{} - rude", "{}#rude", "{}=1")),
        *((each(form), 1, "number") for form in ("{n} {}", "{} {n}", "a. {}", "1.{n} {}", "🚫 {}")),
        *((each(form), 1, "stray symbol") for form in ("{}.", "-{}", '"{}', "_{}_", "{}。")),
        (r"{\rtf1\ansi turnip\par swede\par}", 1, "plain text"),
        (each("<li>{}</li>"), 1, "plain text"),
        (b"PK\x03\x04\x14\x00\x06\x00", 1, "plain text"),
        (each("{}").encode("utf-16"), 1, "UTF-8"),
        ("turnip".encode("utf-16-le"), 1, "UTF-8"),
        (each("{}").encode("cp1252", "replace"), 5, "UTF-8"),
        (each("{}").encode().decode("latin-1"), 5, "damaged"),
    ],
)
def test_any_other_form_is_refused_with_its_line_and_the_cause(read, content, line, cause):
    with pytest.raises(ArgumentTypeError, match=rf"line {line}\b.*{cause}"):
        read(content)


@pytest.mark.parametrize("content", ["", "\ufeff\r\n \n", "# turnip\n", '""\n,,\n'])
def test_a_list_with_no_words_is_refused(read, content):
    with pytest.raises(ArgumentTypeError, match="has no words"):
        read(content)


@pytest.mark.parametrize("first", ["shut your mouth", "word", "go and boil your big ugly head now"])
def test_a_line_of_plain_words_is_an_entry_wherever_it_stands(read, first):
    assert read(first) == read(f"{first}\n\n") == (first,)
    assert read(f"{first}\n" + each("{}")) == read(f"{first}\n\n" + each("{}")) == (first, *WORDS)


def test_symbols_and_numbers_that_belong_to_an_entry_stay(read):
    entries = (
        "13.",
        "a$$",
        "@ss",
        "s&m",
        "sh!t",
        "s.o.b.",
        "half-wit",
        "2 left feet",
        "🖕",
        "word",
    )
    assert read("\n".join(entries)) == entries
    assert read("tw\\*t\n\\#tag\noh\\, no\nend\\,") == ("tw*t", "#tag", "oh, no", "end,")
    assert read('"go and boil your head"') == ("go and boil your head",)
