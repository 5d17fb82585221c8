"""Someone who holds only a club's link does their worst, with any number of tokens.

Whatever they do, each member who then returns has their membership, standings and role.
"""

from protocol import commands as c
from tests.combined.commands import MAKERS, Choices

_HOSTILE = (
    *(c.Remove, c.Remove, c.Remove, c.SetRole, c.SetRole, c.GiveSeat, c.GiveSeat),
    *(c.DeleteClub, c.Lock, c.NewLink, c.Leave),
)
_DAY = 86_400


def a_link_leaks(world):
    rng, clubs = world.rng, world.ledger.clubs
    settled = [log for log, club in clubs.items() if not (club.blank or club.roster.absent_hosts)]
    if not settled:
        return
    log = rng.choice(settled)
    for tab in world.tabs_at(log):
        world.drop(tab)
    if rng.random() < 0.5:  # long enough for anyone to take over
        world.restart(killed=rng.random() < 0.5, down_for=15 * _DAY)
    if log not in clubs:
        return
    before, tokens = clubs[log], [world.newcomer() for _ in range(rng.randint(2, 4))]
    for _ in range(30):
        _do_harm(world, log, rng.choice(tokens), list(before.roster.away.values()))
        assert log in clubs, "an intruder has deleted the club"
    world.reached["an intruder as host"] += clubs[log].host not in before.members
    _check_on_returning(world, log, before)
    for person in tokens:  # so that the other steps deal with people whom they know
        world.drop(world.arrive(person, c.ErasePlayer(person.token)))


def _do_harm(world, log, person, names):
    rng, code = world.rng, world.ledger.clubs[log].code
    tab = next((tab for tab in world.tabs_at(log) if tab.person is person), None)
    if not tab and names and rng.random() < 0.5:
        if asking := world.arrive(person, c.Reclaim(code, rng.choice(names), person.token)):
            world.drop(asking)
    elif not tab:
        world.arrive(person, c.JoinClub(code, person.name, person.token))
    elif "take_over" in tab.view["may"]:
        world.send(tab, c.SetRole(tab.view["you"], "host"))
    else:
        world.send(tab, MAKERS[rng.choice(_HOSTILE)](Choices(world, person, tab.view)))


def _check_on_returning(world, log, before):
    people = {person.player: person for person in world.people}
    for id, who in before.members.items():
        token = people[who.player].token
        tab = world.arrive(people[who.player], c.JoinClub(before.code, token=token, resume=True))
        assert tab, f"{id} cannot come back: {world.story[-1]}"
        assert tab.view["you"] == id
    after = world.ledger.clubs[log]
    for id in before.members:
        assert (id == after.host, after.is_host(id)) == (id == before.host, before.is_host(id)), id
        if id in before.standings:  # a match may have ended meanwhile
            assert after.standings[id].matches >= before.standings[id].matches
