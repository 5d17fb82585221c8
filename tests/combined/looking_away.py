"""Whoever looks away loses nothing, and holds nobody up."""

from protocol import commands as c
from server.game.roster.facts import PersonGone
from server.game.table.facts import Dealt, MatchBegan

SEAT_MS, GUEST_MS = 300_000, 3 * 3_600_000


def whoever_is_away_loses_nothing(world):
    """No entry takes anything from someone who is away, but by a person's choice or a countdown."""
    for before, after, facts in world.ledger.changes:
        gone = {fact.id: fact.why for fact in facts if type(fact) is PersonGone}
        kept = (id for id, who in before.roster.people.items() if who.away and not after.closed)
        for id in kept:
            who, seat = before.roster.people[id], before.seat_with(id)
            if id not in gone:
                _keeps_their_place(before, after, id, MatchBegan in map(type, facts))
            elif gone[id] in (None, "away", "left") and not (before.club_link or before.open):
                assert after.at >= who.waited_since + (GUEST_MS if seat is None else SEAT_MS), who


def _keeps_their_place(before, after, id, is_new_match):
    was_seated, now = before.seat_with(id) is not None, after.roster.people[id]
    if was_seated and after.seat_with(id) is None:
        slept_through = after.at >= before.roster.people[id].waited_since + SEAT_MS
        assert after.guests[id], now
        assert slept_through or (is_new_match and (now.excused or after.take_turns)), now
    elif id in before.queue and id in after.queue:
        behind = before.queue[before.queue.index(id) + 1 :]
        ahead = after.queue[: after.queue.index(id)]
        seated = [other for other in behind if after.seat_with(other) is not None]
        moved = before.roster.people.keys() - after.roster.people.keys()  # a place was vouched for
        assert moved or after.asked_for(id) is not None or not {*behind} & {*ahead, *seated}, now


def whoever_is_away_holds_nobody_up(world):
    for _, after, facts in world.ledger.changes:
        for seat, who in after.people.items():
            if Dealt in map(type, facts) and who.away and not (who.expected or after.open):
                assert after.seat(seat).stand_in, who
                world.reached["a deal to someone who is away"] += 1


def the_host_is_the_host_whenever_they_are_there(world):
    for tab in world.tabs:
        table = world.ledger.tables.get(tab.log)
        if table and table.policy.private and tab.view.get("me") == world.ledger.hosts[tab.log]:
            assert "give_time" in tab.view["may"], (tab, table)
            world.reached["a host who sits out"] += "you" not in tab.view


def a_phone_sleeps(world):
    """Someone vanishes while others start, pause and play. All that was theirs still is."""
    tabs = [tab for tab in world.tabs if "you" in tab.view or tab.view.get("queued")]
    tabs = [t for t in tabs if t.kind == "table" and world.ledger.tables[t.log].policy.private]
    for tab in world.rng.sample(tabs, min(1, len(tabs))):
        code, person, rng = tab.log, tab.person, world.rng
        had = _belongings(tab.view)
        for each in world.tabs_at(code):
            if each.person is person and not each.screen:
                world.drop(each)
        for _ in range(4):
            for other in world.tabs_at(code):
                command = rng.choice([c.Start(fill=True), c.Finish(), c.Lock(True), c.Pause()])
                if other.open and command.__struct_config__.tag in other.view.get("may", ()):
                    world.send(other, command)
            world.wait(rng.choice([1, 2, 70]))
        back = world.arrive(person, c.Join(code, token=person.token, resume=True))
        assert back, f"{person} cannot come back"
        assert had.items() <= _belongings(back.view).items(), (had, back.view)
        assert "stand_in" not in back.view["seats"].get(str(back.view.get("you")), {})
        world.reached["a return from sleep"] += 1


def _belongings(view):
    own = view["seats"].get(str(view.get("you"))) or view["guests"][view["me"]]
    has = {"time": own.get("time"), "a place": "you" in view or "place" in own}
    if "give_time" in view["may"] and view.get("rightful_host") in (None, view["me"]):
        has["the host's role"] = True
    if "you" in view and not view.get("take_turns"):
        has["seat"] = view["you"]
    return {name: value for name, value in has.items() if value}
