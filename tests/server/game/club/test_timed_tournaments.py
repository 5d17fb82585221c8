from collections import Counter

import pytest

from protocol import commands as c
from protocol.club import Sitter
from tests.support.clubs import GameNight
from tests.support.positions import refused


def run_out(night):
    """Every match takes all the time that it is given. Returns each one's players."""
    matches = []
    while night.club.tournament:
        if night.club.tables:
            night.now = max(table.ends_at for table in night.club.tables.values())
            matches += night.seatings.values()
            night.finish()
        else:
            night.now = max(night.now, night.kind.next_deadline(night.club))
            night.commit(lambda draft: night.kind.meet_deadline(draft, 0))
    return matches


@pytest.mark.parametrize(("seconds", "seatings"), [(30, 1), (30, 10), (1800, 3)])
@pytest.mark.parametrize("people", [1, 2, 5, 14, 64])
def test_it_runs_itself_and_has_a_champion_in_time(people, seconds, seatings):
    night = GameNight(*(f"P{'x' * (n % 19)}{n}"[-20:] for n in range(people)))
    host, ends_at = night.club.members["m1"].player, night.now + seconds * 1000
    night.send(host, c.SetTournament(seatings, seconds))
    matches = run_out(night)
    seatings_played = matches[: -1 if people > 1 else None]
    assert set(Counter(name for match in seatings_played for name in match).values()) == {seatings}
    assert night.now < ends_at
    assert len(night.view()["last_tournament"]["champions"]) >= 1


def test_it_seats_a_latecomer_and_goes_on_without_its_host():
    night = GameNight("Ana", "Benny", "Cyrille").send("Ana", c.SetTournament(2, 600))
    matches = run_out(night.join("Dorothea Maria").go_home("Ana"))
    assert [set(match) for match in matches[1:]] == [{"Benny", "Cyrille", "Dorothea Maria"}] * 2


def test_with_everyone_gone_it_waits_while_its_time_lasts_and_then_the_leader_wins():
    night = GameNight("Ana", "Benny").send("Ana", c.SetTournament(2, 60))
    ends_at = night.club.tournament.ends_at
    run_out(night.drop("Ana", "Benny"))
    assert ([one["name"] for one in night.view()["champions"]], night.now < ends_at) == (
        ["Benny"],
        True,
    )


def test_a_tournaments_seating_waits_for_every_table():
    night = GameNight(*"ABCDEFGH").send("A", c.SetTournament(2)).send("A", c.SeatAll())
    code, names = next(iter(night.seatings.items()))
    night.report(code, *(Sitter("", 0, name, place=1) for name in names), over=True)
    with refused("still_playing"):
        night.send("A", c.SeatAll())


def test_lengths_are_offered_only_while_a_timed_tournament_would_be_accepted():
    night = GameNight("A", "B").send("A", c.SeatAll())
    ((code, names),) = night.seatings.items()
    night.report(code, *(Sitter(name, 0, name) for name in names))
    assert "suggested_seatings" not in night.view("A")
    with refused("still_playing"):
        night.send("A", c.SetTournament(2, 600))
    night.finish().send("A", c.SitOut(True)).send("B", c.SitOut(True))
    assert "suggested_seatings" not in night.view("A")
    with refused("too_few"):
        night.send("A", c.SetTournament(2, 600))
    assert "10" in night.send("B", c.SitOut(False)).view("A")["suggested_seatings"]
    assert night.send("A", c.SetTournament(2, 600)).club.tournament


def test_losers_are_placed_by_what_they_hold():
    night = GameNight(*"ABC").send("A", c.SetTournament(1)).send("A", c.SeatAll())
    sitters = [Sitter("", 0, name, won=at == 1, place=at) for at, name in enumerate("CAB", 1)]
    entrants = night.report(*night.seatings, *sitters, over=True).view()["tournament"]["entrants"]
    assert {id: one["points"] for id, one in entrants.items()} == {"m3": 12, "m1": 6, "m2": 0}


def test_a_removed_member_is_last_and_has_their_figures_when_let_back():
    night = GameNight("Ana", "Benny").send("Ana", c.SeatAll()).send("Ana", c.Remove(who="m2"))
    sitters = Sitter("", 0, "Ana", won=True), Sitter("", 99, "Benny", left=True)
    assert list(night.report(*night.seatings, *sitters, over=True).view()["standings"]) == ["m1"]
    with refused("removed"):
        night.join("Benny")
    assert night.view("Ana")["removed"] == {"m2": "Benny"}
    view = night.send("Ana", c.Readmit("m2")).join("Benny").view()
    assert view["standings"]["m2"] == {"matches": 1, "wins": 0, "points": 99}


def test_the_view_says_how_the_time_is_shared_out_and_who_would_play_the_final():
    night = GameNight("A", "Bb", "Ccc", "Dddd", "Eeeee")
    promised = night.view("A")["match_minutes"]["30"][0]
    night.send("A", c.SetTournament(1, 30 * 60))
    assert {round((t.ends_at - night.now) / 60_000) for t in night.club.tables.values()} == {
        promised
    }
    assert "finalists" not in night.view()["tournament"]

    contest = night.finish().view()["tournament"]
    assert (contest["finalists"], contest["podium_ms"]) == (contest["order"][:4], 6000)
    best = night.club.members[contest["order"][0]].name
    assert (
        night.send(best, c.SitOut(True)).view()["tournament"]["finalists"] == contest["order"][1:]
    )
