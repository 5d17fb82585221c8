import pytest

from engine.rules import Rules
from protocol import commands as c
from protocol.club import Sitter
from server.game.club import commands, members, results
from server.game.club.kind import CLUB_LOG
from server.game.club.summary import ClubSummary
from tests.support.clubs import GameNight
from tests.support.positions import refused

SIX = ("Ana", "Benny", "Cy", "Dimitri", "Evelyn", "Flor")


def test_a_seating_takes_those_who_are_here_free_and_willing():
    night = GameNight(*SIX).go_home("Cy").send("Flor", c.SitOut(True)).send("Benny", c.OpenTable())
    with refused("not_host"):
        night.send("Benny", c.SeatAll())
    night.send("Ana", c.SeatAll())
    assert sorted(map(sorted, night.seatings.values())) == [
        [],
        ["Ana", "Benny", "Dimitri", "Evelyn"],
    ]
    with refused("too_few"):
        night.join("Gus").send("Ana", c.SeatAll())
    with refused("already_seated"):
        night.send("Ana", c.OpenTable())


def test_a_match_counts_once_for_tonight_for_all_time_and_head_to_head():
    night = GameNight("Ana", "Benny").send("Ana", c.SeatAll()).finish()
    night.commit(lambda draft: results.read_mail(draft, night.mail))
    night.wait(7).send("Ana", c.SeatAll()).finish()
    view = night.view("Ana")
    assert view["standings"]["m2"] == {"matches": 2, "wins": 2, "points": 10}
    assert view["tonight"]["m1"] == {"matches": 1, "wins": 0, "points": 3}
    assert view["rivals"] == {"m2": [0, 2]}


def test_a_seat_that_has_been_claimed_is_kept_until_its_table_has_heard_of_it():
    night = GameNight("Ana", "Benny").send("Ana", c.OpenTable())
    (code,) = night.seatings
    ana = Sitter("Ana", 0, "Ana")
    night.report(code, ana).send("Benny", c.TakeSeat(code)).report(code, ana, ticket=1)
    assert (night.seatings[code], night.view()["members"]["m2"].get("table")) == (
        ["Ana", "Benny"],
        None,
    )
    assert night.report(code, ana).seatings[code] == ["Ana"]


def test_a_table_that_the_store_has_deleted_frees_its_members():
    night = GameNight("Ana", "Benny").send("Ana", c.SeatAll()).wait(2)
    assert not night.commit(lambda draft: results.read_mail(draft, [])).seatings


def test_a_tournament_ends_on_a_final_of_the_best_four_who_have_not_dropped_out():
    night = GameNight(*SIX).send("Ana", c.SetTournament(2))
    night.send("Ana", c.SeatAll()).finish().send("Ana", c.SeatAll())
    with refused("still_playing"):
        night.send("Ana", c.SeatAll())
    view = night.finish().view()
    order = [view["members"][id]["name"] for id in view["tournament"]["order"]]
    assert order[0] == "Dimitri"
    night.send("Dimitri", c.SitOut(True)).send("Ana", c.SeatAll(fill=True))
    assert list(night.seatings.values()) == [order[1:5]]
    view = night.finish().view()
    assert ([one["name"] for one in view["champions"]], view.get("tournament")) == (
        ["Evelyn"],
        None,
    )


def test_a_walkover_counts_in_the_tournament_and_in_the_standings():
    night = GameNight("Ana", "Benny").send("Ana", c.SetTournament(1)).send("Ana", c.SeatAll())
    sitters = Sitter("Ana", 0, "Ana", won=True), Sitter("", 90, "Benny", left=True)
    view = night.report(*night.seatings, *sitters, over=True).view()
    assert [view["tournament"]["entrants"][id]["points"] for id in ("m1", "m2")] == [12, 0]
    assert [(row["matches"], row["wins"]) for row in view["standings"].values()] == [(1, 1), (1, 0)]


def test_someone_who_leaves_and_rejoins_gets_no_seat_until_their_old_table_has_let_them_go():
    night = GameNight("Ana", "Benny", "Cy").send("Ana", c.SeatAll())
    night.send("Benny", c.Leave()).join("Benny")
    with refused("already_seated"):
        night.send("Benny", c.OpenTable())
    night.report(*night.seatings, Sitter("Ana", 0, "Ana"), Sitter("Cy", 0, "Cy"))
    assert ["Benny"] in night.send("Benny", c.OpenTable()).seatings.values()


def test_a_tournament_with_too_few_for_a_final_is_won_by_its_leader():
    night = GameNight("Ana", "Benny").send("Ana", c.SetTournament(1)).send("Ana", c.SeatAll())
    view = night.finish().go_home("Benny").send("Ana", c.SeatAll()).view()
    assert ("tournament" in view, [one["name"] for one in view["champions"]]) == (False, ["Benny"])


def test_a_latecomers_match_is_in_head_to_head():
    night = GameNight("Ana", "Benny").send("Ana", c.SeatAll()).join("Cyrille")
    (code,) = night.seatings
    night.report(code, Sitter("Ana", 0, "Ana"), Sitter("Benny", 0, "Benny"))
    night.send("Cyrille", c.TakeSeat(code)).finish()
    assert night.view("Cyrille")["rivals"] == {"m1": [1, 0], "m2": [1, 0]}


def test_a_lock_a_new_link_and_a_removal_keep_out_strangers_but_not_members():
    night = GameNight("Ana", "Benny", "Cy").send("Ana", c.Lock(True)).drop("Benny")
    with refused("door_locked"):
        night.join("Eve")
    night.send("Ana", c.Lock(False)).send("Ana", c.NewLink()).send("Ana", c.Remove(who="m3"))
    with refused("no_club"):
        night.join("Eve")
    with refused("removed"):
        night.join("Cy", invitation=night.club.invitation)
    assert night.join("Benny").join("Eve", invitation=night.club.invitation).club.roster.here == [
        "m1",
        "m2",
        "m4",
    ]


def test_the_role_is_shared_handed_over_and_passed_on():
    night = GameNight("Ana", "Benny", "Cy").send("Ana", c.SetRole("m2", "cohost"))
    night.send("Benny", c.SetTitle("Ours"))
    for command, code in [(c.DeleteClub(), "not_host"), (c.Remove(who="m1"), "not_allowed")]:
        with refused(code):
            night.send("Benny", command)
    assert night.send("Ana", c.SetRole("m3", "host")).club.host == "m3"
    assert night.drop("Ana").send("Cy", c.Leave()).club.host == "m2"
    assert night.send("Ana", c.Leave()).send("Benny", c.Leave()).club.closed


def test_a_member_takes_over_once_every_host_has_been_gone_for_two_weeks():
    night = GameNight("Ana", "Benny").drop("Ana", "Benny").wait(13).join("Benny")
    with refused("not_host"):
        night.send("Benny", c.SetRole("m2", "host"))
    assert night.drop("Benny").wait(1).join("Benny").view("Benny")["may_host"]
    assert night.send("Benny", c.SetRole("m2", "host")).club.host == "m2"


def test_each_bound_is_named_when_it_is_passed():
    night = GameNight(*(f"P{n}" for n in range(64)))
    with refused("club_crowded"):
        night.join("Late")
    for number in range(64, members.MOST_MEMBERS):
        night.commit(lambda draft, n=number: members.enrol(draft, f"P{n}", f"P{n}", None))
    with refused("club_full"):
        night.drop("P1").join("Late")


@pytest.mark.slow
def test_years_of_weekly_play_reload_the_same_and_do_not_grow_the_club():
    night, sizes = GameNight(*(f"P{n}" for n in range(12))), []
    for week in range(260):
        night.wait(7).send("P0", c.Say(f"week {week}")).send("P0", c.SetTournament(1))
        for _ in range(2):
            night.send("P0", c.SeatAll()).finish()
        sizes.append(len(CLUB_LOG.encode(night.club)))
    start = max(place for place, entry in enumerate(night.log) if entry.checkpoint)
    stored = [CLUB_LOG.decode(CLUB_LOG.encode(entry)) for entry in night.log[start:]]
    assert (len(stored) <= 256, CLUB_LOG.load(stored)) == (True, night.club)
    assert sizes[-1] < sizes[110] * 1.03


def test_an_evening_in_teams_gives_everyone_each_partner_in_turn():
    night = GameNight("Ana", "Ben", "Cy", "Di").send("Ana", c.SetRules(Rules(teams=True)))
    partners = []
    for _ in range(3):
        (seated,) = night.send("Ana", c.SeatAll()).seatings.values()
        partners.append(seated[seated.index("Ana") - 2])
        night.finish()
    assert sorted(partners) == ["Ben", "Cy", "Di"]


def test_an_entry_builds_one_summary_and_saves_it_only_if_it_has_changed(monkeypatch):
    def saved(command):
        draft = night.wait(1).kind.draft(night.club, night.now)
        commands.obey(draft, "Ana", command)
        changes, night.club = night.kind.documents(draft, "club-KEY"), draft.club
        return len(changes)

    night, built, build = GameNight("Ana", "Ben"), [], ClubSummary.of
    assert saved(c.SetTitle("Monday")) == 1
    monkeypatch.setattr(ClubSummary, "of", lambda *given: built.append(1) or build(*given))
    assert [saved(c.SitOut(True)), saved(c.SetTitle("Sunday")), saved(c.Lock(True))] == [0, 1, 0]
    assert len(built) == 3
