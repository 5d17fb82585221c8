from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from engine.rules import Rules
from protocol.club import TournamentView
from protocol.diff import diff, merge, update
from protocol.view import Result, SeatView, View
from tests.support.tables import as_json

keys = st.sampled_from("0123")
small = st.integers(0, 2)
maybe = st.none() | small
hands = st.lists(st.sampled_from(["r1", "W"]), max_size=2).map(tuple)
seats = st.builds(
    SeatView, st.sampled_from("AB"), small, small, called=st.booleans(), leaves_at=maybe
)
results = st.builds(
    Result,
    st.sampled_from("xy"),
    small,
    st.dictionaries(keys, st.sampled_from("AB")),
    st.dictionaries(keys, small),
    st.dictionaries(keys, hands),
    st.just({}),
    maybe,
)
views = st.builds(
    View,
    phase=st.sampled_from(["lobby", "playing"]),
    step=small,
    host=small,
    rules=st.builds(Rules, target=st.sampled_from([0, 250])),
    seats=st.dictionaries(keys, seats),
    you=maybe,
    turn=maybe,
    hand=hands,
    penalty=small,
    result=st.none() | results,
)


@given(views, views)
def test_a_view_and_its_patch_add_up_to_the_next_view(old, new):
    assert merge(as_json(old), as_json(diff(old, new))) == as_json(new)


@given(views, views, st.sets(st.sampled_from(View.__struct_fields__)))
def test_updating_some_fields_gives_the_view_and_patch_that_a_whole_diff_would(old, other, names):
    fields = {name: getattr(other, name) for name in names}
    new = structs.replace(old, **fields)
    assert update(old, fields) == (new, diff(old, new))


@given(views)
def test_nothing_changed_is_an_empty_patch(view):
    assert diff(view, view) == {}


def test_a_patch_holds_only_what_changed_and_keeps_a_real_zero():
    def view(turn, cards, called):
        seats = {"0": SeatView("Ana", cards, 0, called=called), "1": SeatView("Ben", 3, 0)}
        return View(phase="playing", step=1, host=0, rules=Rules(), seats=seats, turn=turn)

    patch = diff(view(1, 1, True), view(0, 0, False))
    assert patch == {"turn": 0, "seats": {"0": {"cards": 0, "called": None}}}


def test_a_dictionary_that_becomes_empty_goes_if_a_fresh_view_would_leave_it_out():
    over, running = TournamentView(2, 2, {}, (), ranking={"m1": 1}), TournamentView(2, 2, {}, ())
    assert diff(over, running) == {"ranking": None}
