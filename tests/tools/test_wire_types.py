from tools import wire_types


def test_the_pages_types_are_those_of_the_schema():
    assert wire_types.FILE.read_text("utf-8") == wire_types.declarations(), "run `make format`"
