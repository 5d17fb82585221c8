"""Seeded evenings, decided by the server's own rules, are shown to each screen view by view."""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from engine.refusal import Refusal
from engine.rules import Rules
from protocol import commands as c
from protocol.club import Sitter
from tests.support.clubs import GameNight
from tests.support.saved import CODE
from tests.support.tables import Evening

SEED = 3
GUESTS = ["Ben", "Cy", "Di", "Eve", "Flo", "Gus"]
DRAWING = (Path(__file__).parent / "drawing.js").read_text(encoding="utf-8")
NO_TIPS = """localStorage['four-colors.1.stats'] = '{"rounds": 9}';"""
TABLE, CLUB = f"?table={CODE}", "?club=DOOR"


def comings_and_goings(place, rng, number):
    """What can happen to anyone, at a table or in a club."""
    who = rng.choice(GUESTS)
    return [
        lambda: place.join(who),
        lambda: place.join(who),
        lambda: place.drop(who),
        lambda: place.send(who, c.Leave()),
        lambda: place.send(who, c.Rename(f"{who} {number}")),
        lambda: place.send(who, c.Rename(face=rng.randrange(12))),
        lambda: place.send(who, c.Say(f"line {number}")),
        lambda: place.send("Ana", c.SetRules(Rules(target=rng.choice([0, 50]), starting_hand=3))),
    ]


def move(evening, rng):
    view = evening.view("Ana")
    name = view["seats"][str(view["turn"])]["name"].split()[0]
    if evening.table.seat(view["turn"]).plays_itself or not evening.view(name).get("can"):
        evening.wake()
    elif cards := evening.view(name).get("playable"):
        evening.play(name, rng.choice(cards), rng.choice("rygb"), call=rng.random() < 0.7)
    else:
        evening.send(
            name, (c.Keep if "keep" in evening.view(name)["can"] else c.Draw)(view["step"])
        )


def at_a_table(rng):
    evening = Evening("Ana", "Ben", "Cy", seed=SEED, target=0, starting_hand=3)
    evening.join("Zoe", watch=True)
    for number in range(1000):
        phase = evening["phase"]
        happenings = comings_and_goings(evening, rng, number)
        someone = rng.choice(["Ana", *GUESTS])
        if evening["held"]:
            happenings += [lambda: evening.send("Ana", c.Hold(False))] * 4
        elif phase == "playing":
            happenings += [lambda: move(evening, rng)] * 40
            happenings += [lambda who=someone: evening.send(who, c.Pause())]
        elif phase == "round_over":
            happenings += [evening.wake] * 2
        elif number > 15:
            happenings += [lambda: evening.send("Ana", c.Start(fill=True))]
            happenings += [lambda who=someone: evening.send(who, c.OneMore())] * 2
        evening.events = []
        with suppress(Refusal):
            rng.choice(happenings)()
        yield evening, evening.events


def in_a_club(rng):
    night = GameNight("Ana", *GUESTS[:4], seed=SEED)

    def report():
        for code, names in night.seatings.items():
            people = [name.split()[0] for name in names]
            night.report(code, *(Sitter(one, rng.randrange(99), one) for one in people))

    def finish():
        for code, names in night.seatings.items():
            people = [name.split()[0] for name in names]
            sitters = (Sitter(one, 9 - at, one, won=not at) for at, one in enumerate(people))
            night.report(code, *sitters, over=True)

    night.send("Ana", c.SitOut(True))  # or the page would take her to her table
    for number in range(1000):
        id = rng.choice([id for id in night.club.members if id != night.club.host] or ["m1"])
        commands = [
            c.SeatAll(),
            c.SeatAll(),
            c.SetRole(id, rng.choice(["cohost", "member"])),
            c.SetTitle(f"Cards {number}"),
            c.SetTournament(rng.randrange(2)),
            c.SetNextGame(night.now + rng.randrange(1, 9) * 86_400_000),
            c.Lock(rng.random() < 0.2),
        ]
        happenings = [
            *comings_and_goings(night, rng, number),
            *(lambda command=command: night.send("Ana", command) for command in commands),
            lambda: night.send(rng.choice(GUESTS), c.Coming(rng.random() < 0.5)),
            *[report, report, finish],
        ]
        night.now += 60_000
        with suppress(Refusal):
            rng.choice(happenings)()
        yield night, []


def difference(old, new):
    """The JSON Merge Patch from one view to the next."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    changed = {key: difference(old.get(key), new[key]) for key in new if old.get(key) != new[key]}
    return dict.fromkeys(old.keys() - new.keys()) | changed


def frames_of(story, viewer, count):
    """The views that someone gets. Now and then they miss a few, and are welcomed back."""
    rng, line, frames, missed = Random(SEED), Random(SEED), [], 1
    for place, events in story(rng):
        view = place.view(viewer)
        last = frames[-1]["view"] if frames else {}
        if view == last:
            continue
        # A podium stays on purpose when its table goes back to the lobby.
        if line.random() < 0.1 or (view.get("phase") == "lobby" and "result" in view):
            missed += 1
            continue
        frames.append(
            {
                "view": view,
                "now": place.now,
                "diff": None if missed else difference(last, view),
                "events": events,
                "missedMoves": missed and view.get("step") != last.get("step"),
                "pick": line.randrange(1000),
            }
        )
        missed = 0
        if len(frames) == count:
            return frames
    raise AssertionError("The story is too short.")


@pytest.fixture
async def page(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    script = f"if (location.host) {{ {NO_TIPS} {DRAWING} }}"
    return (await visit(home, script=script, reduced_motion="reduce")).page


@pytest.mark.parametrize(
    ("story", "viewer", "address", "taps", "shows"),
    [
        (at_a_table, "Ana", TABLE, ["Chat", "Menu", "Players"], ["chairs", "hand", "podium"]),
        (at_a_table, "Zoe", TABLE, [], ["chairs", "felt", "podium"]),
        (at_a_table, "nobody", f"{TABLE}&screen", [], ["how-to-join", "tv-piles", "podium"]),
        (in_a_club, "Ana", CLUB, ["All results", "Club menu", "Members"], ["club-table", "td"]),
        (in_a_club, "nobody", f"{CLUB}&screen", [], ["crowd", "td"]),
    ],
    ids=["player", "watcher", "television", "club", "shared screen"],
)
async def test_a_patched_screen_equals_one_drawn_afresh(page, story, viewer, address, taps, shows):
    if address.endswith("&screen"):
        await page.goto(f"{page.url}tv")
        await page.wait_for_selector("main")
    patched, afresh = await page.evaluate(
        "([frames, how]) => bothWays(frames, how)",
        [frames_of(story, viewer, 90), {"address": address, "taps": taps}],
    )
    for number, (one, other) in enumerate(zip(patched, afresh, strict=True)):
        assert one.splitlines() == other.splitlines(), f"after view {number + 1}"
    assert set(shows) <= {word for screen in patched for word in screen.split()}


@pytest.mark.parametrize(
    ("story", "address", "taps", "rows_go"),
    [
        (at_a_table, TABLE, ["Menu", "Players"], True),
        (in_a_club, CLUB, ["Club menu", "Members"], True),
        (in_a_club, CLUB, ["Chat"], False),
        (in_a_club, CLUB, ["Club menu", "More"], False),
    ],
    ids=["players", "members", "chat", "title"],
)
async def test_focus_menus_and_typing_stay_with_their_row(page, story, address, taps, rows_go):
    outcomes = await page.evaluate(
        "([frames, how]) => followRows(frames, how)",
        [frames_of(story, "Ana", 120), {"address": address, "taps": taps}],
    )
    assert set(outcomes) == ({"stayed", "let go"} if rows_go else {"stayed"})
