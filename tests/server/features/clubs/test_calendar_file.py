import json
import re
import subprocess
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import pytest
from icalendar import Calendar

from protocol import commands as c
from server.features.clubs.calendar_file import calendar_file
from server.features.clubs.weekly import zone_named
from tests.support.catalogues import ROOT
from tests.support.clubs import GameNight
from tests.support.programs import missing, need

NORTH = ["Europe/Berlin", "America/New_York", "Europe/Dublin", "America/St_Johns"]
SOUTH = ["Australia/Sydney", "Pacific/Auckland", "Pacific/Chatham", "Australia/Lord_Howe"]
FIXED = ["Asia/Tokyo", "Asia/Kathmandu", "America/Sao_Paulo", "UTC", "Etc/GMT+5", "+05:30"]
IRREGULAR = ["Africa/Casablanca", "Africa/Cairo", "Asia/Jerusalem", "Asia/Gaza", "America/Santiago"]


def ms(when):
    return round(when.timestamp() * 1000)


def weekly(first):
    night, zone = GameNight("Ana"), getattr(first.tzinfo, "key", None) or first.isoformat()[-6:]
    night.now = ms(first) - 3_600_000
    return night.send("Ana", c.SetNextGame(ms(first), True, zone))


def file_of(night):
    return calendar_file(night.club, "https://cards.test/").decode()


def read_by_ical_js(files, weeks):
    if not (ROOT / "node_modules/ical.js").exists():
        missing("ical.js", "install Node.js and run `npm ci`")
    command = [need("node"), Path(__file__).with_name("read_calendars.mjs"), str(weeks)]
    done = subprocess.run(command, input=json.dumps(files), capture_output=True, encoding="utf-8")
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)


def misread(zones, weeks):
    """The games that ical.js puts at another time. One series begins in each half of the year."""
    days = [(2027, 1, 15), (2027, 7, 3), (2028, 10, 29)]
    firsts = {
        f"{zone} {day}": datetime(*day, 19, 30, tzinfo=zone_named(zone))
        for zone in zones
        for day in days
    }
    read = read_by_ical_js({name: file_of(weekly(at)) for name, at in firsts.items()}, weeks)
    return [
        (name, week)
        for name, first in firsts.items()
        for week in range(weeks)
        if read[name][week] != ms(first + timedelta(weeks=week))
    ]


def test_another_library_finds_a_weekly_game_at_the_same_hour_for_years():
    assert misread(NORTH + SOUTH + FIXED + IRREGULAR, weeks=3 * 53) == []


@pytest.mark.soak
def test_it_does_so_in_every_zone_for_ten_years():
    assert misread(sorted(available_timezones()), weeks=520) == []


@pytest.mark.parametrize("zone", NORTH + SOUTH)
def test_a_regular_zone_is_two_endless_rules_of_the_one_form_that_outlook_reads(zone):
    file = file_of(weekly(datetime(2027, 2, 5, 20, tzinfo=ZoneInfo(zone))))
    described = file[file.index("BEGIN:VTIMEZONE") : file.index("END:VTIMEZONE")]
    assert sorted(re.findall(r"BEGIN:(STANDARD|DAYLIGHT)", described)) == ["DAYLIGHT", "STANDARD"]
    assert len(re.findall(r"RRULE:FREQ=YEARLY;BYDAY=-?\dSU;BYMONTH=\d+\r", described)) == 2
    assert "RDATE" not in described


def test_a_file_from_the_week_in_which_the_clocks_skip_the_hour_keeps_that_hour():
    first = datetime(2027, 3, 21, 2, 30, tzinfo=ZoneInfo("Europe/Paris"))
    night = weekly(first).wake().wake()
    assert night.club.next_game.at == ms(first + timedelta(weeks=1))
    _, *later = read_by_ical_js({"file": file_of(night)}, 3)["file"]
    assert later == [ms(first + timedelta(weeks=week)) for week in (2, 3)]


def test_a_game_that_is_moved_or_set_anew_replaces_the_old_one():
    night, events = GameNight("Ana"), []
    for days, before in (5, c.Lock(False)), (3, c.NewLink()), (4, c.SetNextGame()):
        night.wait(0.001).send("Ana", before)
        night.send("Ana", c.SetNextGame(night.now + days * 86_400_000))
        events += Calendar.from_ical(file_of(night)).events
    assert len({event["uid"] for event in events}) == 1
    assert events[0]["sequence"] < events[1]["sequence"] < events[2]["sequence"] < 2**31
