import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from protocol import commands as c
from protocol.messages import Nudged
from server.game.club import gathering
from server.game.club.facts import Notified
from server.game.club.summary import ClubSummary
from server.game.roster import presence
from tests.support.clubs import GameNight
from tests.support.positions import refused
from tests.support.saved import token
from tests.support.sockets import fetch

PARIS = ZoneInfo("Europe/Paris")


def at(*when):
    return round(datetime(*when, tzinfo=PARIS).timestamp() * 1000)


def told(night):
    return [(f.what, f.members) for f in night.log[-1].facts if type(f) is Notified]


@pytest.mark.parametrize(("day", "hour", "minute"), [(26, 20, 0), (21, 2, 30)])
def test_a_weekly_game_keeps_its_hour_into_summer_time_and_answers_start_afresh(day, hour, minute):
    night = GameNight("Ana", "Benny")
    night.send("Ana", c.SetNextGame(at(2027, 3, day, hour, minute), True, "Europe/Paris"))
    assert night.send("Benny", c.Coming(True)).view()["next_game"]["coming"] == ["m2"]
    game = night.wake().wake().wake().wake().view()["next_game"]
    assert (game["at"], game["coming"]) == (at(2027, 4, day - 17, hour, minute), [])


def test_those_who_are_not_looking_and_have_not_said_no_are_told_ten_minutes_before():
    night = GameNight("Ana", "Benny", "Cy", "Di")
    start = night.now + 86_400_000
    night.send("Ana", c.SetNextGame(start)).send("Cy", c.Coming(False)).send("Di", c.Silence(True))
    assert told(night.drop("Benny", "Cy", "Di").wake()) == [("next_game", ("m2",))]
    assert night.now == start - 600_000
    assert "next_game" not in night.wake().view()


def test_a_weekly_game_does_not_keep_a_forgotten_club_for_ever():
    night = GameNight("Ana")
    night.send("Ana", c.SetNextGame(night.now + 1, True)).drop("Ana")
    for _ in range(20):
        if night.club.next_game:
            night.wake()
    assert night.kind.due(night.club, night.now) is None


def test_a_time_or_a_zone_that_cannot_be_is_refused():
    night = GameNight("Ana")
    with refused("bad_time"):
        night.send("Ana", c.SetNextGame(night.now - 1))
    for zone in ("Mars/Olympus", "../etc/passwd", "Europe"):
        with refused("bad_message"):
            night.send("Ana", c.SetNextGame(night.now + 1, True, zone))


@pytest.mark.parametrize("zone", ["Etc/Unknown", "Europe/Newer_Than_Us", None])
def test_a_zone_that_we_do_not_know_goes_by_its_offset(zone):
    night = GameNight("Ana")
    first = night.now + 86_400_000
    night.send("Ana", c.SetNextGame(first, True, zone, "-03:30"))
    game = night.wake().wake().view()["next_game"]
    assert (game["zone"], game["at"]) == ("-03:30", first + 7 * 86_400_000)


def test_saving_a_weekly_game_unchanged_keeps_its_hour_though_the_clocks_skip_it_that_week():
    night = GameNight("Ana").send("Ana", c.SetNextGame(at(2027, 3, 21, 2, 30), True, PARIS.key))
    game = night.wake().wake().view()["next_game"]
    night.send("Ana", c.SetNextGame(game["at"], True, game["zone"]))
    assert night.wake().wake().view()["next_game"]["at"] == at(2027, 4, 4, 2, 30)


def test_a_nudge_says_how_many_were_told_and_nobody_hears_twice_in_an_hour():
    def nudge(by):
        answers = []
        night.commit(lambda d: answers.append(gathering.nudge(d, by, {"Ana", "Cy", "Di", "Ed"})))
        return answers[0]

    night = GameNight("Ana", "Benny", "Cy", "Di", "Ed", "Flo").send("Ed", c.Silence(True))
    night.drop("Cy", "Ed", "Flo").commit(lambda d: presence.mark_looking(d, "Di", "node", False))
    assert (nudge("m1"), told(night)) == (Nudged(2, 0, 2), [("nudge", ("m3", "m4"))])
    night.now += 3_599_999
    assert nudge("m2") == Nudged(0, 2, 2)
    night.now += 1
    assert nudge("m2") == Nudged(2, 0, 2)


@pytest.mark.parametrize(("stays", "unread"), [(False, 1), (True, 0)])
def test_chat_during_a_match_is_unread_unless_they_are_there_when_it_ends(stays, unread):
    night = GameNight("Ana", "Ben").wait(0.01).send("Ben", c.Say("seen"))
    night.wait(0.01).send("Ana", c.OpenTable()).wait(0.01).send("Ben", c.Say("missed"))
    if stays:
        night.finish()
    ana, _ = ClubSummary.of(night.wait(0.01).drop("Ana").club, night.now).people
    assert ana.unread == unread


async def test_unread_chat_follows_a_player_across_devices_and_goes_by_what_is_in_sight(
    serve, store_url
):
    async def home():
        body = (await fetch(lobby.port, "/api/player", headers=[f"X-Token: {token('Ben')}"]))[2]
        (club,) = json.loads(body)["clubs"]
        return club["here"], club["unread"], club["names"]

    lobby = await serve(store=store_url)
    ana = await lobby.enter("create_club", title="T", name="Ana")
    phone = await lobby.enter("join_club", club=ana.club, name="Ben", token=token("Ben"))
    await ana.do("say", text="seen")
    await phone.do("looking", on=False)
    for text in ("one", "two"):
        await ana.do("say", text=text)
    assert await home() == (2, 2, ["Ana"])
    laptop = await lobby.enter("join_club", club=ana.club, token=token("Ben"))
    assert (await home(), laptop.view["read_until"] > 0) == ((2, 0, ["Ana"]), True)


async def test_the_calendar_file_keeps_the_title_as_text_and_holds_no_token(serve):
    lobby, title = await serve(), "Cards, cake; \\ BEGIN:VEVENT"
    ana = await lobby.enter("create_club", title=title, name="Ana")
    path = f"/api/calendar?club={ana.club}"
    assert (await fetch(lobby.port, path))[0] == 404
    await ana.do("set_next_game", at=at(2020, 1, 3, 20), weekly=True, zone="Europe/Paris")
    file = (await fetch(lobby.port, path, headers=["X-Link: https://cards.test/play/"]))[2]
    calendar = Calendar.from_ical(file)
    (event,) = calendar.events
    assert (event["summary"], event["url"]) == (title, f"https://cards.test/play/?club={ana.club}")
    assert (event.start.hour, event.start.timestamp() * 1000) == (20, ana.view["next_game"]["at"])
    assert (event["rrule"]["freq"], calendar.timezones[0]["tzid"]) == (["WEEKLY"], "Europe/Paris")
    assert ana.token.encode() not in file
    assert (await fetch(lobby.port, f"{path[:-6]}AAAAAA"))[0] == 404
