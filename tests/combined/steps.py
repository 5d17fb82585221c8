"""What can happen next. To add a step, write a function and give it a weight in `STEPS`."""

from typing import get_args

from msgspec import structs

from protocol import commands as c
from tests.combined import intruders, looking_away, people
from tests.combined.commands import MAKERS, Choices
from tests.combined.promises import AT_A_TABLE, IN_A_CLUB, promised
from tests.combined.world import ORDER_SECONDS, PASSWORD

HOUR, DAY = 3600, 86_400
_IN_PLACE = {"table": AT_A_TABLE, "club": IN_A_CLUB}
_ANYWHERE = [kind for kind in MAKERS if kind not in AT_A_TABLE + IN_A_CLUB + get_args(c.Arrival)]
_RARELY = {c.DeleteClub: 0.1, c.Leave: 0.5}  # they end what other steps need
_MOST_TURNS = 3000


def make(world, tab, kind):
    return MAKERS[kind](Choices(world, tab.person, tab.view))


def _device(person):
    """About a third of all people share one."""
    return "the family's" if int(person.player, 16) % 3 == 0 else ""


def join(world, person, code, **more):
    return world.arrive(
        person, c.Join(code, person.name, person.token, device=_device(person), **more)
    )


def join_club(world, person, club):
    return world.arrive(
        person, c.JoinClub(club.code, person.name, person.token, device=_device(person))
    )


def _some_tabs(world, count=1):
    tabs = [tab for tab in world.tabs if tab.log]
    return world.rng.sample(tabs, min(count, len(tabs)))


def _offered(world, tabs):
    """A command that some view offers. Those that have been sent least come first."""
    made = [(tab, make(world, tab, kind)) for tab in tabs for kind in _IN_PLACE[tab.kind]]
    made = [one for one in made if promised(*one, world.store.now()) is not False] or made
    kinds = [type(command) for _, command in made]
    weights = [_RARELY.get(k, 1) / kinds.count(k) / (1 + world.accepted[k]) ** 2 for k in kinds]
    return world.rng.choices(made, weights)[0]


def an_offered_command(world):
    if tabs := _some_tabs(world, 4):
        world.send(*_offered(world, tabs))


def any_command(world):
    for tab in _some_tabs(world):
        kinds = world.rng.choice([_IN_PLACE[tab.kind], _IN_PLACE[tab.kind], list(MAKERS)])
        world.send(tab, make(world, tab, world.rng.choice(kinds)))


def every_command_that_is_not_offered(world):
    for tab in _some_tabs(world):
        for kind in _IN_PLACE[tab.kind]:
            command = make(world, tab, kind)
            if promised(tab, command, world.store.now()) is False:
                world.send(tab, command)


def a_command_that_needs_no_place(world):
    tab = world.connect(world.rng.choice(world.people))
    kind = world.rng.choice([*_ANYWHERE, c.Operate, c.SavePlayer, c.OfferPlayer, c.OfferPlayer])
    world.send(tab, make(world, tab, kind))
    if kind is c.OfferPlayer:
        world.wait(world.rng.choice([0, 0, 0, 400]))
        world.arrive(tab.person, make(world, tab, c.ClaimPlayer))
    world.drop(tab)


def commands_race(world):
    for tab in _some_tabs(world):
        near = world.rng.choices(world.tabs_at(tab.log), k=2)
        for sender in near + _some_tabs(world, 2):
            if sender.open:
                world.post(*_offered(world, [sender]))
                world.loop.run_turns(world.rng.randrange(4))
    world.wait()


def someone_arrives(world):
    """Perhaps on a second device."""
    person = world.rng.choice(world.people)
    kind = world.rng.choice(get_args(c.Arrival))
    if world.rng.random() < 0.7:
        kind = world.rng.choice([c.Join, c.Join, c.JoinClub])
    world.arrive(person, MAKERS[kind](Choices(world, person, {})))


def people_return(world, share=0.8):
    """To each club, and each seat, that is theirs."""
    for person in world.people:
        for code in [*world.ledger.clubs, *world.ledger.tables]:
            state, here = (
                world.ledger.state(code),
                [tab for tab in world.tabs_at(code) if not tab.screen],
            )
            absent = (
                state and state.has(person.player) and all(t.person is not person for t in here)
            )
            if absent and world.rng.random() < share:
                if code in world.ledger.clubs:
                    join_club(world, person, state)
                else:
                    join(world, person, code, resume=True)


def a_socket_drops(world):
    for tab in _some_tabs(world):
        world.drop(tab)


def time_passes(world):
    world.wait(world.rng.choice([1, 1, 4, 4, 13, 30, 30, 70, 70, 320, 320, 2 * HOUR]))
    if tabs := [tab for tab in world.tabs if "idle_at" in tab.view]:
        tab = world.rng.choice(tabs)
        world.send(tab, make(world, tab, c.StandIn))


def the_server_restarts(world):
    rng = world.rng
    if tabs := _some_tabs(world, 4):  # it is caught in the middle of something
        moves = [move for tab in tabs if (move := _move(world, tab))]
        world.post(*rng.choice([*moves, _offered(world, tabs)]))
        world.loop.run_turns(rng.randrange(16))
    down_for = rng.choice([1] * 6 + [400, 400, 9 * HOUR, 2 * DAY, 15 * DAY])
    world.restart(killed=rng.random() < 0.7, down_for=down_for)
    people_return(world)


def friends_sit_down(world):
    host, *friends = world.rng.sample(world.people, world.rng.randint(1, 6))
    rules = Choices(world, host, {}).rules()
    if world.rng.random() < 0.5:
        rules = structs.replace(rules, wild_four="challenge", last_call="catch", starting_hand=5)
    if tab := world.arrive(host, c.Create(host.name, host.token, rules)):
        for friend in friends:
            join(world, friend, tab.log)
        if "split" in tab.view["may"] and world.rng.random() < 0.5:
            world.send(tab, make(world, tab, c.Split))
        elif world.rng.random() < 0.7:
            world.send(tab, c.TakeTurns(len(friends) > 3))
            world.send(tab, c.Start(fill=rules.teams or not friends))
            for _ in range(2 * (len(friends) == 5)):  # by then it is the host's turn to sit out
                world.send(tab, c.Finish())
                world.send(tab, c.Start())


def someone_asks_for_a_seat(world):
    """A player drops, and a guest says that the seat is theirs."""
    tables = [(code, t) for code, t in world.ledger.tables.items() if len(t.connected) > 1]
    for code, table in world.rng.sample(tables, min(1, len(tables))):
        seat = world.rng.choice(table.connected)
        for tab in world.tabs_at(code):
            if tab.view.get("you") == seat:
                world.drop(tab)
        stranger = next((one for one in world.people if not table.has(one.player)), None)
        guest = stranger and join(world, stranger, code, watch=True)
        if guest and "ask_seat" in guest.view["may"] and world.send(guest, c.AskSeat(seat)):
            _answer_requests(world, code)


def someone_is_vouched_for(world):
    """A stranger to a place types the name of someone who has dropped out of it."""
    for dropped in _some_tabs(world):
        log, player = dropped.log, dropped.person.player
        for tab in world.tabs_at(log):
            if tab.person is dropped.person:
                world.drop(tab)
        place, is_club = world.ledger.state(log), dropped.kind == "club"
        if not place or player not in place.roster.away or not (is_club or place.policy.private):
            return
        strangers = [one for one in world.people if not place.has(one.player)]
        if not strangers:
            return
        asker, name = world.rng.choice(strangers), place.roster.away[player]
        code, arrival = (place.code, c.JoinClub) if is_club else (log, c.Join)
        if asker.player in place.lenders:  # theirs to take back, unasked
            return
        tab = world.connect(asker)
        assert not world.send(tab, arrival(code, name, asker.token, unless_away=True))
        refused = tab.errors
        if not tab.open:
            return
        if world.send(tab, c.Reclaim(code, name, asker.token)):
            assert (refused, tab.reclaiming) == (["name_away"], "waiting")
            _answer_requests(world, log)
            world.send(tab, c.Reclaim(code, name, asker.token, "check"))
            if tab.reclaiming == "yours":
                assert world.arrive(asker, arrival(code, name, asker.token, resume=True))
                world.reached[f"vouching in a {dropped.kind}"] += 1
        world.drop(tab)


def _answer_requests(world, log):
    for tab in world.tabs_at(log):
        if tab.open and "to_answer" in tab.view and world.rng.random() < 0.9:
            world.send(tab, make(world, tab, c.GiveSeat))


def a_place_is_taken_back(world):
    if not any(place.lenders for place in (world.ledger.tables | world.ledger.clubs).values()):
        someone_is_vouched_for(world)
    for log, place in (world.ledger.tables | world.ledger.clubs).items():
        for person in (one for one in world.people if one.player in place.lenders):
            if not world.records[person.player].out:
                is_club = log in world.ledger.clubs
                code, arrival = (place.code, c.JoinClub) if is_club else (log, c.Join)
                assert world.arrive(person, arrival(code, token=person.token, resume=True))
                world.reached[f"taking back in a {'club' if is_club else 'table'}"] += 1
                return


def someone_is_put_out(world):
    """Erased or banned, while others play on or the server is killed."""
    rng = world.rng
    person = rng.choice(world.people)
    ban = c.Operate(PASSWORD, "ban", person.player)
    command = rng.choice([c.ErasePlayer(person.token), ban])
    tab = world.connect(person)
    world.post(tab, command)
    for _ in range(rng.randrange(4)):
        world.loop.run_turns(rng.randrange(20))
        if tabs := _some_tabs(world, 3):
            world.post(*_offered(world, tabs))
    if rng.random() < 0.5:
        world.loop.run_turns(rng.randrange(30))
        record = people.records(world, [person]).get(person.player)
        if record and record.out and record.changes:
            world.reached[f"a kill while someone is being {record.out}"] += 1
        world.restart(killed=True, down_for=1)
        people_return(world)
    else:
        world.drop(tab)
    if command is ban and rng.random() < 0.7:
        _operate(world, "unban", person.player)
    if person.erased:
        assert not world.arrive(person, c.SavePlayer(person.token, person.name))
    for newcomer in world.people:
        if newcomer.player not in world.ledger.stats:
            world.drop(world.arrive(newcomer, c.SavePlayer(newcomer.token, newcomer.name, 1)))


def a_report_is_dismissed(world):
    person = _operate(world, "look")
    for id in person.reports[:1]:
        _operate(world, "dismiss", id)
        world.reached["a dismissed report"] += id not in person.reports


def _operate(world, action, subject=""):
    tab = world.connect(world.people[0])
    world.send(tab, c.Operate(PASSWORD, action, subject))
    world.drop(tab)
    return tab.person


def a_club_meets(world):
    if not world.ledger.clubs:
        host = world.rng.choice(world.people)
        world.arrive(host, MAKERS[c.CreateClub](Choices(world, host, {})))
    for code in world.rng.sample(list(world.ledger.clubs), min(1, len(world.ledger.clubs))):
        here = [tab.person for tab in world.tabs_at(code)]
        for person in world.rng.sample(world.people, 5):
            if person not in here:
                join_club(world, person, world.ledger.clubs[code])
        if host := _tab_that_may(world, code, "seat_all"):
            if "tournament" not in host.view and world.rng.random() < 0.6:
                world.send(
                    host,
                    c.SetTournament(world.rng.choice([1, 1, 2]), world.rng.choice([None, 300])),
                )
            world.send(host, make(world, host, world.rng.choice([c.SeatAll] * 2 + [c.OpenTable])))
            people_return(world)


def a_television_is_set_up(world):
    for tab in _some_tabs(world):
        if tab.kind == "table" and world.send(tab, c.OfferScreen()):
            television = world.connect(tab.person)
            assert world.send(television, c.ClaimScreen(tab.person.move_code))
            assert world.send(
                television, c.Join(tab.log, token=television.screen_token, screen=True)
            )
            assert world.send(television, c.Recap())  # which is searched for secrets, as all is


def a_member_is_removed_and_readmitted(world):
    for code in list(world.ledger.clubs)[:1]:
        host = _tab_that_may(world, code, "remove")
        if host and world.send(host, make(world, host, c.Remove)) and host.open:
            world.send(host, make(world, host, c.Readmit))


def play_goes_on(world):
    codes = [tab.log for tab in world.tabs if "turn" in tab.view]
    if codes:
        code = world.rng.choice(codes)
        for _ in range(world.rng.choice([3, 10, 40])):
            _take_a_turn(world, code)


STEPS = {
    an_offered_command: 36,
    any_command: 8,
    every_command_that_is_not_offered: 4,
    a_command_that_needs_no_place: 8,
    commands_race: 6,
    someone_arrives: 7,
    people_return: 3,
    a_socket_drops: 5,
    looking_away.a_phone_sleeps: 3,
    time_passes: 6,
    the_server_restarts: 3,
    friends_sit_down: 2,
    someone_asks_for_a_seat: 2,
    someone_is_vouched_for: 2,
    a_place_is_taken_back: 1,
    intruders.a_link_leaks: 1,
    someone_is_put_out: 2,
    a_report_is_dismissed: 1,
    a_television_is_set_up: 1,
    a_member_is_removed_and_readmitted: 1,
    a_club_meets: 4,
    play_goes_on: 8,
}


def begin(world):
    for person in world.people:
        world.arrive(person, c.SavePlayer(person.token, person.name, 1))
    friends_sit_down(world)
    a_club_meets(world)


def play_everything_out(world):
    """Everyone comes back and does their best. Every match and tournament must then end."""
    world.wait(600)  # orders are carried out, and wrong passwords forgotten
    for person in world.people:
        world.arrive(person, c.Operate(PASSWORD, "unban", person.player))
    world.wait(ORDER_SECONDS)
    _finish_every_table(world)
    for code in list(world.ledger.clubs):
        for _ in range(3):  # the most seatings that are drawn, and a final
            if world.ledger.clubs[code].tournament:
                for tab in world.tabs_at(code):
                    world.send(tab, c.SitOut(False))
                host = _tab_that_may(world, code, "seat_all")
                assert host, f"nobody can go on with the tournament: {world.ledger.clubs[code]}"
                world.send(host, c.SeatAll(fill=True))
                _finish_every_table(world)
        club = world.ledger.clubs[code]
        assert not club.tournament, f"the tournament cannot end: {club}"
        assert not club.tables, f"a table has ended, and its club still has it: {club}"
    people.no_erased_name_is_kept(world)


def _finish_every_table(world):
    people_return(world, share=1)
    tables = world.ledger.tables
    for code in list(tables):
        for _ in range(_MOST_TURNS):
            if code not in tables or not tables[code].in_match:
                break
            _take_a_turn(world, code)
        else:
            raise AssertionError(f"the match at {code} does not end: {tables[code]}")
        for tab in world.tabs_at(code):
            if tab.screen:
                world.drop(tab)
            elif tab.open:
                world.send(tab, c.Leave())
        assert code not in tables, f"everyone has left {code}, and it is open: {tables[code]}"


def _tab_that_may(world, code, action):
    return next((tab for tab in world.tabs_at(code) if action in tab.view.get("may", ())), None)


def _move(world, tab):
    """A tab and a move that its view offers, if there is one."""
    can, rng = tab.view.get("can", ()), world.rng
    for kind, eagerness in ((c.Challenge, 0.7), (c.Catch, 0.5), (c.Call, 0.2), (c.Keep, 0.2)):
        if kind.__struct_config__.tag in can and rng.random() < eagerness:
            return tab, make(world, tab, kind)
    if tab.view.get("playable"):
        return tab, make(world, tab, c.Play)
    if "draw" in can:
        return tab, c.Draw(tab.view["step"])
    if "ready" in tab.view.get("may", ()) and tab.view["phase"] == "round_over":
        return tab, c.Ready()
    return (tab, c.Hold(False)) if tab.view.get("held") and "you" in tab.view else None


def _take_a_turn(world, code):
    moves = [move for tab in world.tabs_at(code) if (move := _move(world, tab))]
    if moves:
        world.send(*world.rng.choice(moves))
    else:
        world.wait(2)
