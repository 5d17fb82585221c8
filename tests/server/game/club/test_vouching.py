"""Who can vouch in a club, and what the first token gets back if the voucher was wrong."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.refusal import Refusal
from engine.rules import Rules
from protocol import commands as c
from server.game.club import changes as club_changes
from server.game.club import members, vouching
from server.game.club.kind import CLUB_LOG
from server.game.club.summary import ClubSummary
from server.game.roster import changes, screens
from server.game.roster.identity import Identity
from tests.support.clubs import GameNight
from tests.support.positions import refused
from tests.support.tables import START

ARRANGED = ("title", "code", "host", "rules", "locked", "next_game", "standings", "removed")


def a_club():
    """Ana hosts, Ben is her co-host, Flo was removed, and a match has been played."""
    night = GameNight("Ana", "Ben", "Cy", "Di", "Flo").send("Ana", c.SeatAll()).finish()
    night.send("Ana", c.SetRole("m2", "cohost")).send("Ana", c.GiveTime("m4", "double"))
    return night.send("Ana", c.Remove(who="m5")).send("Ana", c.SetNextGame(night.now + 10**9))


def as_it_is(night, of=("m1", "m2", "m3", "m4")):
    view = night.view("Ana")
    people = {id: view["members"][id] | {"here": None} for id in of}
    return {field: view.get(field) for field in ARRANGED} | {"members": people}


def update(night, who):
    night.commit(lambda draft: club_changes.follow(draft, who))
    return night.commit(lambda draft: changes.follow_in_history(draft, who))


def test_a_newcomer_can_neither_vouch_nor_refuse_for_someone_who_has_not_been_here_since():
    night = GameNight("Ana", "Ben").drop("Ana").join("Eve")
    asker = night.ask("Eve's second", "Ana")
    assert ("give_seat" in night.view("Eve")["may"], "to_answer" in night.view("Eve")) == (
        False,
    ) * 2
    assert (night.view("Ben")["to_answer"], night.club.vouchers("Eve's second")) == ([asker], 1)
    for agree in (True, False):
        with refused("cannot_vouch"):
            night.send("Eve", c.GiveSeat(asker, agree))


def test_a_request_that_a_member_can_answer_does_not_open_the_others_to_them():
    night = GameNight("Ana", "Ben").drop("Ana").join("Eve").drop("Ben")
    for_ana, for_ben = night.ask("One", "Ana"), night.ask("Two", "Ben")
    assert night.view("Eve")["to_answer"] == [for_ben]
    with refused("cannot_vouch"):
        night.send("Eve", c.GiveSeat(for_ana))


def test_someone_vouched_for_knows_no_more_people_than_their_voucher():
    night = GameNight("Ana", "Ben").drop("Ana").join("Eve").drop("Ben").vouch("Eve", "Two", "Ben")
    with refused("cannot_vouch"):
        night.vouch("Two", "Three", "Ana")


def test_someone_whom_the_operator_vouches_for_can_let_the_others_back():
    night = GameNight("Ana", "Ben").drop("Ana", "Ben").wait(7)
    night.ask("Ana's new phone", "Ana")
    night.commit(lambda draft: vouching.vouch(draft, "Ana's new phone")).join("Ana's new phone")
    assert night.vouch("Ana's new phone", "Ben's new phone", "Ben").club.roster.here == ["m1", "m2"]


@pytest.mark.parametrize("going", ["leaves", "is removed", "banned", "erased"])
def test_the_first_token_gets_everything_back_however_the_borrower_went(going):
    night = a_club().drop("Di")
    before = as_it_is(night)
    night.vouch("Cy", "Eve", "Di").send("Eve", c.Rename("Mallory", 9))
    if going == "leaves":
        night.send("Eve", c.Leave())
    elif going == "is removed":
        night.send("Ana", c.Remove(who="m4"))
    else:
        update(night, Identity("Eve", out=going))
    assert "m4" not in night.view()["members"] | night.view()["standings"]
    view = night.wait(13.9).join("Di").view("Di")
    assert (view["you"], view["taken_back_at"]) == ("m4", night.now)
    unchanged = ("standings", "host")
    assert [as_it_is(night)[field] for field in unchanged] == [before[field] for field in unchanged]
    assert (view["members"]["m4"]["name"], view["members"]["m4"]["time"]) == ("Di", "double")


def test_a_borrower_who_has_left_is_not_brought_back_by_a_new_name():
    night = a_club().drop("Di").vouch("Cy", "Eve", "Di").send("Eve", c.Leave())
    assert "m4" not in update(night, Identity("Eve", "Eva")).view()["members"]


ACCOMPLICES = ("Eve", "Two", "Three")
IDS = st.sampled_from([f"m{number}" for number in range(1, 9)])
DEEDS = st.one_of(
    st.builds(c.Remove, who=IDS),
    st.builds(c.Readmit, IDS),
    st.builds(c.SetRole, IDS, st.sampled_from(["host", "cohost", "member"])),
    st.builds(c.GiveTime, IDS, st.sampled_from(["usual", "unlimited"])),
    st.sampled_from(
        [
            *(c.SetTitle("Mine"), c.Lock(True), c.NewLink(), c.SetRules(Rules(target=50))),
            *(c.SetNextGame(), c.Leave(), c.DeleteClub(), c.Rename("Mallory"), "join", "erase"),
            *("drop", "lend", "lend"),
        ]
    ),
)


def holder_of(night, player):
    """Whoever now has the membership that this player has lent, or else the player."""
    holder = night.club.members.get(night.club.lenders.get(player))
    return holder.player if holder else player


@given(st.lists(st.tuples(st.sampled_from(ACCOMPLICES), DEEDS), min_size=8, max_size=40))
def test_whatever_a_borrowed_host_and_their_accomplices_do_the_host_gets_the_club_back(deeds):
    night = a_club()
    before = as_it_is(night)
    night.drop("Ana").vouch("Cy", "Eve", "Ana").drop("Ben", "Cy", "Di").join("Two", "Three")
    night.send("Eve", c.SetRole("m6", "cohost"))
    for who, deed in deeds:
        try:
            if deed == "join":
                night.join(who, invitation=night.club.invitation)
            elif deed == "drop":
                night.drop(who)
            elif deed == "lend" and (name := night.drop(who).club.roster.away.get(who)):
                voucher = next(
                    (one for one in ACCOMPLICES if night.club.id_of(one) in night.club.roster.here),
                    who,
                )
                night.vouch(voucher, f"{who} {len(night.log)}", name)
            elif deed == "erase":
                update(night, Identity(who, out="erased"))
            elif deed != "lend":
                night.send(holder_of(night, who), deed)
        except Refusal:
            pass
        assert not night.club.closed
    night.wait(13).join("Ana")
    for lender in ACCOMPLICES:
        if lender in night.club.lenders:
            night.join(lender)
    after = as_it_is(night)
    assert after["removed"].items() >= before.pop("removed").items()  # and some accomplices
    assert after.items() >= before.items()
    assert [id for id in night.club.members if night.club.is_host(id)] in (
        ["m1", "m2"],
        ["m2", "m1"],
    )
    stored = [CLUB_LOG.decode(CLUB_LOG.encode(entry)) for entry in night.log]
    assert CLUB_LOG.load(stored) == night.club


def test_what_a_real_host_decides_meanwhile_stands():
    night = a_club().drop("Ben").vouch("Cy", "Eve", "Ben")
    night.send("Eve", c.SetTitle("Mine")).send("Eve", c.Lock(True)).send("Eve", c.Remove(who="m4"))
    night.send("Ana", c.SetTitle("Ours")).send("Ana", c.Remove(who="m3"))
    view = night.join("Ben").view()
    assert (view["title"], "locked" in view, list(view["members"])) == (
        "Ours",
        False,
        ["m1", "m2", "m4"],
    )


def test_someone_who_was_banned_meanwhile_is_not_brought_back():
    night = a_club().drop("Ana").vouch("Cy", "Eve", "Ana").send("Eve", c.Remove(who="m4"))
    update(night, Identity("Di", out="banned"))
    assert "m4" not in night.join("Ana").view()["members"]


def test_a_flood_of_removals_does_not_push_a_member_out_of_the_clubs_memory():
    night = a_club().drop("Ana").vouch("Cy", "Eve", "Ana").send("Eve", c.Remove(who="m4"))
    standing = night.club.standings["m4"]
    for number in range(members.MOST_MEMBERS + 5):
        night.join(f"P{number}").send("Eve", c.Remove(who=f"m{night.club.joined}"))
    assert len(night.club.suspended) <= members.MOST_MEMBERS + 2
    assert night.join("Ana", "Di").view()["standings"]["m4"] == msgspec.to_builtins(standing)


def test_each_of_several_earlier_tokens_can_take_it_back_from_the_later_ones():
    night, holder = GameNight("Ana", "Ben"), "Ben"
    for number in range(10):
        night.drop(holder).vouch("Ana", holder := f"Phone {number}", "Ben")
    assert night.join("Phone 1").club.members["m2"].player == "Phone 1"
    assert list(night.club.lenders) == ["Ben", "Phone 0"]
    assert (night.join("Ben").club.members["m2"].player, night.club.lent) == ("Ben", {})


def test_the_club_stays_on_the_first_tokens_home_page_until_the_loan_lapses():
    def is_listed():
        return ClubSummary.holding("Di") in ClubSummary.of(night.club, night.now).indexes()

    night = GameNight("Ana", "Di").drop("Di").vouch("Ana", "Eve", "Di").send("Eve", c.Leave())
    lent_at = night.now
    assert is_listed()
    night.wake()
    assert (night.now - lent_at, is_listed(), night.club.suspended) == (14 * 86_400_000, False, {})
    assert night.join("Di").view("Di")["you"] == "m3"


def test_an_erased_first_token_leaves_no_name_in_the_loan():
    night = GameNight("Ana", "Quetzal").drop("Quetzal").vouch("Ana", "Eve", "Quetzal")
    update(night.send("Eve", c.Rename("Eve")), Identity("Quetzal", out="erased"))
    assert b"Quetzal" not in CLUB_LOG.encode(night.club)


def test_a_membership_that_release_2_lent_can_still_be_taken_back():
    members = {"m1": {"player": "Eve", "name": "Ana", "vouched": ["Ana", START]}}
    night = GameNight.of_release_2(host="m1", members=members).join("Ben")
    night.send("Eve", c.Leave())
    assert (night.join("Ana").club.host, night.club.members["m1"].player) == ("m1", "Ana")


def hosts_of(night):
    """Whether each host and co-host is a chosen one, by name."""
    club = night.club
    return {who.name: not who.unchosen for id, who in club.members.items() if club.is_host(id)}


def test_lending_to_ones_own_token_does_not_make_an_unchosen_host_a_chosen_one():
    night = GameNight("Ana", "Ben").drop("Ana", "Ben").wait(15).join("Eve", "Two").drop("Eve")
    night.vouch("Two", "Three", "Eve").send("Two", c.SetRole("m4", "host"))
    night.send("Two", c.SetRole("m3", "host")).join("Eve")
    assert (night.club.host, hosts_of(night)["Eve"]) == ("m3", False)


def test_a_loan_does_not_unseat_a_host_who_has_come_back_since():
    night = GameNight("Ana", "Ben").drop("Ana", "Ben").wait(15).join("Eve", "Two")
    night.send("Eve", c.SetRole("m3", "host")).drop("Eve").vouch("Two", "Three", "Eve")
    assert hosts_of(night.send("Three", c.Leave()).join("Ana", "Eve")) == {"Ana": True}


@pytest.mark.parametrize("leaving", [(), ("Eve",), ("Eve", "Four")])
def test_a_second_loan_does_not_bring_back_a_role_that_ending_the_first_took_away(leaving):
    night = GameNight("Ana", "Ben").drop("Ana").vouch("Ben", "Eve", "Ana").join("Two", "Three")
    night.send("Eve", c.SetRole("m3", "cohost")).drop("Two").vouch("Three", "Four", "Two")
    for name in leaving:
        night.send(name, c.Leave())
    assert hosts_of(night.join("Ana", "Two")) == {"Ana": True}


def test_a_borrower_who_was_removed_and_let_back_does_not_get_the_lender_removed():
    night = GameNight("Ana", "Ben").send("Ana", c.SetRole("m2", "cohost")).drop("Ben")
    night.vouch("Ana", "Eve", "Ben").join("Two").send("Eve", c.SetRole("m3", "cohost"))
    night.send("Ana", c.Remove(who="m2")).send("Two", c.Readmit("m2"))
    assert hosts_of(night.join("Ben")) == {"Ana": True, "Ben": True}


def test_a_real_hosts_demotion_of_a_lent_membership_stands():
    night = a_club().drop("Ben").vouch("Cy", "Eve", "Ben").send("Ana", c.SetRole("m2", "member"))
    assert hosts_of(night.join("Ben")) == {"Ana": True}


def test_every_opponent_must_agree_before_a_hand_at_a_clubs_table_changes_players():
    night = GameNight("Ana", "Ben", "Cy", "Di").send("Ana", c.SeatAll()).join("Flo").drop("Di")
    agree = c.GiveSeat(night.ask("Eve", "Di"))
    night.send("Flo", agree).send("Ana", agree).send("Ben", agree)
    assert [name for name in ("Ana", "Cy", "Flo") if "to_answer" in night.view(name)] == ["Cy"]
    assert not night.club.has("Eve")
    assert (night.send("Cy", agree).club.id_of("Eve"), night.club.roster.agreements) == ("m4", ())


def test_an_erased_lender_leaves_no_name_behind_a_borrower_who_has_left():
    night = GameNight("Quetzal", "Ben").send("Quetzal", c.SetTitle("Quetzal’s club"))
    night.send("Quetzal", c.Say("Hello")).drop("Quetzal").vouch("Ben", "Eve", "Quetzal")
    update(night.send("Eve", c.Leave()), Identity("Quetzal", out="erased"))
    assert b"Quetzal" not in CLUB_LOG.encode(night.club)


def test_a_new_token_closes_the_televisions_that_the_old_one_set_up():
    night = GameNight("Ana", "Ben")
    night.commit(lambda draft: screens.give_pass(draft, "tv", "Ben"))
    night.commit(lambda draft: members.watch(draft, "tv:1", "node", "DOOR"))
    assert update(night, Identity("Ben", "Ben")).club.roster.screens
    club = update(night, Identity("Ben", "Ben", generation=1)).club
    assert (club.roster.screens, club.roster.screen_passes) == ({}, ())


def test_a_vanished_host_who_came_back_in_a_new_browser_is_still_host_in_the_first():
    night = GameNight("Ana", "Ben").drop("Ana").wait(15).send("Ben", c.SetRole("m2", "host"))
    assert hosts_of(night.vouch("Ben", "Ana's new phone", "Ana").join("Ana")) == {"Ana": True}


@pytest.mark.parametrize("change", [Identity("Eve", "Rude"), Identity("Eve", out="banned")])
def test_a_removed_borrower_cannot_rewrite_what_the_lender_said(change):
    night = GameNight("Ana", "Ben").send("Ben", c.Say("Hi")).drop("Ben").vouch("Ana", "Eve", "Ben")
    before = night.send("Ana", c.Remove(who="m2")).view()["chat"]
    assert update(night, change).view()["chat"] == before


def test_a_banned_borrower_keeps_the_membership_of_a_lender_who_is_erased():
    night = GameNight("Ana", "Ben").drop("Ben").vouch("Ana", "Eve", "Ben")
    update(update(night, Identity("Eve", out="banned")), Identity("Ben", out="erased"))
    assert update(night, Identity("Eve", "Eve")).view()["members"]["m2"]["name"] == "Eve"


def test_the_lender_gets_their_own_settings_back():
    night = GameNight("Ana", "Ben").drop("Ben").vouch("Ana", "Eve", "Ben")
    view = night.send("Eve", c.Silence(True)).send("Eve", c.SitOut(True)).join("Ben").view("Ben")
    assert ("silenced" in view, "sitting_out" in view["members"]["m2"]) == (False, False)


@pytest.mark.parametrize(
    ("ending", "gone"), [(lambda night: night.join("Ben"), b"Quetzal"), (GameNight.wake, b"Benito")]
)
def test_the_end_of_a_loan_leaves_no_name_that_an_erasure_could_not_find(ending, gone):
    night = GameNight("Ana", "Ben").send("Ben", c.Rename("Benito")).drop("Ben")
    ending(
        night.vouch("Ana", "Eve", "Benito")
        .send("Eve", c.Rename("Quetzal"))
        .drop("Ana", "Eve")
        .wait(13.99)
    )
    start = max(place for place, entry in enumerate(night.log) if entry.checkpoint)
    assert gone not in CLUB_LOG.encode(night.log[start:])


def twice():
    """Ben has joined in a second browser, Eve's, while his first was still open."""
    night = GameNight("Ana", "Ben").send("Ana", c.SeatAll()).finish()
    return night.commit(lambda draft: members.join(draft, "Eve", "node", "DOOR", "Ben"))


def test_a_member_under_a_number_is_offered_their_own_membership_when_that_can_work():
    night = twice()
    assert "claim" not in night.view("Eve")
    assert night.drop("Ben").view("Eve")["claim"] == {"name": "Ben"}
    assert "claim" not in night.drop("Ana").view("Eve")
    assert "claim" not in night.join("Ana").send("Ana", c.SeatAll()).view("Eve")
    assert "claim" in night.finish().view("Eve")


def test_they_give_up_the_numbered_membership_for_their_own_once_another_agrees():
    night = twice().drop("Ben")
    standings, agree = night.view()["standings"], c.GiveSeat(night.ask("Eve", "Ben"))
    assert "to_answer" not in night.view("Eve")
    with refused("cannot_vouch"):
        night.send("Eve", agree)
    view = night.send("Ana", agree).view("Eve")
    assert (view["you"], view["standings"], night.club.roster.here) == (
        "m2",
        standings,
        ["m1", "m2"],
    )
    assert list(night.join("Ben").club.members) == ["m1", "m2"]


def test_whoever_is_let_back_in_comes_through_the_lock_once():
    night = GameNight("Ana", "Ben").send("Ana", c.Remove(who="m2")).send("Ana", c.Lock(True))
    night.send("Ana", c.Readmit("m2"))
    with refused("door_locked"):
        night.join("Eve")
    assert night.join("Ben").view("Ben")["you"] == "m2"
    with refused("door_locked"):
        night.send("Ben", c.Leave()).join("Ben")
