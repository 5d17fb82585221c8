"""Who is in a tournament's final, and the order in which the tournament ends."""

from datetime import UTC

from protocol import commands as c
from protocol.club import OwnClubView, Sitter
from server.features.clubs.results_file import rows_of
from tests.support.clubs import GameNight

NAMES = ("Al", "Bea", "Cleo", "Dario", "Emilio", "Fabiola")


def named(night, ids):
    return [night.club.members[id].name for id in ids]


def at_the_final():
    night = GameNight(*NAMES).send("Al", c.SetTournament(1)).send("Al", c.SeatAll()).finish()
    best = named(night, night.view()["tournament"]["order"])
    return night.send("Al", c.SeatAll()), best


def ranking(night):
    places = night.view()["last_tournament"]["ranking"]
    return dict(zip(named(night, places), places.values(), strict=True))


def end(night, *sitters):
    (code,) = night.seatings
    return night.report(code, *sitters, over=True)


def test_the_finalists_lead_in_the_order_of_the_final_and_the_others_follow_by_points():
    night, best = at_the_final()
    night.finish(score=lambda name: best.index(name))
    expected = [*best[3::-1], *best[4:]]
    assert ranking(night) == {name: place for place, name in enumerate(expected, 1)}
    assert named(night, night.view()["last_tournament"]["in_final"]) == expected[:4]
    rows = rows_of("tournament", night.kind.views.public(night.club), OwnClubView(), 0, UTC)
    assert [row[:2] for row in rows] == list(enumerate(expected, 1))


def test_equals_share_a_place_and_a_stand_ins_win_comes_last_in_the_final():
    night, (a, b, c_, d, e, f) = at_the_final()
    end(
        night,
        Sitter(a, 90, a, won=True, place=1, stood_in=True),
        Sitter(b, 0, b, place=3),
        Sitter(c_, 0, c_, place=3),
        Sitter(d, 5, d, place=2),
    )
    assert ranking(night) == {d: 1, b: 2, c_: 2, a: 4, e: 5, f: 6}
    assert [one["name"] for one in night.view()["champions"]] == [d]


def test_the_cut_leaves_out_whoever_sits_out_and_stays_while_the_final_is_played():
    night = GameNight(*NAMES).send("Al", c.SetTournament(2)).send("Al", c.SeatAll()).finish()
    night.send("Al", c.SeatAll())
    contest = night.view()["tournament"]
    assert contest["in_final"] == contest["order"][:4]
    order = night.finish().view()["tournament"]["order"]
    night.send(named(night, order)[0], c.SitOut(True))
    assert night.view()["tournament"]["in_final"] == order[1:5]
    assert night.send("Al", c.SeatAll()).view()["tournament"]["in_final"] == order[1:5]


def test_with_no_final_the_points_decide():
    night = GameNight("Al", "Bea").send("Al", c.SetTournament(1)).send("Al", c.SeatAll())
    night.finish().go_home("Bea").send("Al", c.SeatAll())
    assert ranking(night) == {"Bea": 1, "Al": 2}
