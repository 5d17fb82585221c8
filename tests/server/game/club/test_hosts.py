"""A host whom no host chose, and the title that was made from the founder's name."""

import msgspec
import pytest

from protocol import commands as c
from server.game.club import changes as club_changes
from server.game.club import titles
from server.game.club.kind import CLUB_LOG
from server.game.roster.identity import Identity
from server.game.roster.older import alias
from tests.server.game.club.test_vouching import update
from tests.support.catalogues import LANGUAGES, texts_in
from tests.support.clubs import GameNight
from tests.support.positions import refused


def taken_over():
    night = GameNight("Ana", "Ben", "Cy").send("Ana", c.SetRole("m2", "cohost"))
    night.drop("Ana", "Ben", "Cy").wait(15).join("Eve", "Two")
    return night.send("Eve", c.SetRole("m4", "host"))


def inherited():
    night = GameNight("Ana", "Ben", "Cy").drop("Ben", "Cy").join("Eve", "Two")
    return night.send("Ana", c.Leave())


@pytest.mark.parametrize("how", [taken_over, inherited])
@pytest.mark.parametrize("role", ["cohost", "host"])
def test_a_newcomer_who_becomes_host_has_no_power_over_earlier_members(how, role):
    night = how().send("Eve", c.SetRole("m5", role))
    for who in ("Eve", "Two"):
        assert {"m2", "m3"} <= set(night.view(who)["protected"])
        assert "delete_club" not in night.view(who)["may"]
        with refused("not_allowed"):
            night.send(who, c.Remove(who="m3"))
    assert "m6" not in night.join("Late").send("Two", c.Remove(who="m6")).club.members


def test_a_host_who_had_vanished_gets_the_role_back_and_their_stand_ins_lose_it():
    night = taken_over().send("Eve", c.SetRole("m5", "cohost"))
    for id in ("m1", "m2"):
        with refused("not_allowed"):
            night.send("Eve", c.SetRole(id, "member"))
    club = night.wait(100).join("Ana").club
    assert (club.host, [id for id in club.members if club.is_host(id)]) == ("m1", ["m1", "m2"])
    assert night.send("Ana", c.DeleteClub()).club.closed


def test_each_host_who_was_taken_over_from_gets_the_role_back_in_turn():
    night = taken_over().send("Eve", c.SetRole("m5", "cohost")).drop("Eve", "Two").wait(15)
    club = night.join("Late").send("Late", c.SetRole("m6", "host")).join("Eve").club
    assert (club.host, club.is_host("m5"), club.is_host("m6")) == ("m4", True, False)
    assert night.join("Ana").club.host == "m1"


def test_the_earliest_member_who_is_here_inherits_the_whole_role():
    night = GameNight("Ana", "Ben", "Cy").drop("Ben").join("Ben").send("Ana", c.Leave())
    assert night.send("Ben", c.Remove(who="m3")).send("Ben", c.DeleteClub()).club.closed


def test_a_crowd_cannot_keep_the_host_out():
    night = GameNight("Ana").drop("Ana").join(*(f"P{n}" for n in range(64)))
    assert "m1" in night.join("Ana").club.roster.here


def titled(title):
    night = GameNight()
    night.club = msgspec.structs.replace(night.club, typed_title=title)
    return night.join("Ana", "Ben")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_title_that_the_page_made_follows_its_founder(language):
    form = texts_in(language)["club.usualTitle"]
    assert form in titles.FORMS
    night = titled(form.format(plain="Ana"))
    assert night.send("Ben", c.Rename("Bo")).club.title == form.format(plain="Ana")
    assert night.send("Ana", c.Rename("Anna")).club.title == form.format(plain="Anna")
    assert update(night, Identity("Ana", out="erased")).club.title == form.format(plain="?")


def test_a_made_title_follows_a_founder_who_has_left():
    night = titled("Ana’s club").send("Ana", c.Leave())
    assert update(night, Identity("Ana", "Anna")).club.title == "Anna’s club"
    assert update(night, Identity("Ana", out="erased")).club.title == "?’s club"


def test_a_made_title_loses_the_name_of_a_founder_who_left_under_an_earlier_release():
    night = GameNight.of_release_2(title="Ana’s club", former={"m1": "Ana"})
    assert night.club.title == "Ana’s club"
    erased = Identity("Ana", out="erased", aliases=frozenset({alias("Ana", None)}))
    assert update(night, erased).club.title == "?’s club"


@pytest.mark.parametrize("title", ["Club de cartes", "Ben’s club"])
def test_an_older_title_that_only_looks_made_is_not_taken_for_the_founders(title):
    night = GameNight.of_release_2(title=title, former={"m1": "Ana"})
    assert update(night, Identity("Ana", "Anna")).club.title == title
    assert update(night, Identity("Ana", out="erased")).club.title == title
    assert "Ana" not in night.club.roster.mentioned


def test_an_older_title_follows_a_founder_who_was_banned_then():
    banned = {"m1": {"player": "Ana", "name": "Quetzal"}}
    night = GameNight.of_release_2(title="Quetzal’s club", suspended=banned)
    night.commit(lambda draft: club_changes.follow(draft, Identity("Ana", out="erased")))
    assert night.club.title == "?’s club"  # even before the row is deleted
    assert b"Quetzal" not in CLUB_LOG.encode(update(night, Identity("Ana", out="erased")).log[-1])


def test_a_name_that_release_1_stored_with_no_id_is_erased_by_its_alias_and_no_other():
    said = [("m1", "Ana", 3), ("m3", "Ana 2", 4)]
    chat = {id[1]: {"who": id, "name": name, "face": face, "text": "Hi"} for id, name, face in said}
    night = GameNight.of_release_2(chat=chat, champions=[{"at": 1, "name": "Ana", "face": 3}])
    assert (night.view()["chat"], night.view()["champions"][0]["name"]) == (chat, "Ana")
    update(night, Identity("Ana", out="erased", aliases=frozenset({alias("Ana", 3)})))
    assert night.view()["chat"] == {"3": chat["3"]}
    assert night.view()["champions"] == [{"at": 1, "name": "?"}]


@pytest.mark.parametrize("title", ["Anas und Bananas", "Ana and friends", "Club de lectura"])
def test_a_typed_title_is_left_alone(title):
    for night in (titled(title), titled("Ana’s club").send("Ana", c.Rename("An"))):
        night.send("Ana", c.SetTitle(title)).send("Ana", c.Rename("Ana"))
        assert update(night, Identity("Ana", out="erased")).club.title == title


@pytest.mark.parametrize("returning", [("Ben", "Ana"), ("Ana", "Ben")])
@pytest.mark.parametrize("last_seen", ["Ana", "Ben"])
def test_roles_come_back_though_a_vanished_host_inherited_the_club_meanwhile(last_seen, returning):
    night = GameNight("Ana", "Ben").send("Ana", c.SetRole("m2", "cohost")).drop("Ana", "Ben")
    night.wait(1).join(last_seen).drop(last_seen).wait(15).join("Eve", "Two")
    night.send("Eve", c.SetRole("m3", "host")).send("Eve", c.Leave())
    club = night.send("Two", c.SetRole("m4", "host")).join(*returning).club
    assert (club.host, [id for id in club.members if club.is_host(id)]) == ("m1", ["m1", "m2"])
