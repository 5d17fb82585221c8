"""What must hold whenever the server is idle. To add one, write a function and list it below.

`World.send` holds each command to `promises.py`, and `steps.play_everything_out` ends each run.
"""

from collections import Counter

from msgspec import structs

from engine import facts, scoring
from engine.cards import DECK
from tests.combined import earning, looking_away, people
from tests.combined.virtual import read
from tests.support.positions import all_cards
from tests.support.tables import as_json

_CARDS = Counter(DECK)
_ABANDONED_MS = 300_000


def nothing_has_failed(world):
    assert not world.logged, "\n".join(world.logged)


def no_secret_has_been_sent(world):
    for tab, message, text, table in world.sent:
        for other in world.people + world.erased:
            assert other is tab.person or other.token not in text, (tab, text)
            assert message["type"] == "overview" or other.player not in text, (tab, text)
        if message["type"] != "replay_views":  # of the sender's own file
            viewer = "" if tab.screen else tab.person.player
            for field, card in _cards_in(message):
                assert card in _visible(table, viewer, field), (tab, field, text)
        if table and (round := table.round) and not (round.end and scoring.winners(round.end)):
            assert round.deal.seed not in text, (tab, text)


def every_card_is_in_one_place(world):
    for table in world.ledger.unchecked:
        assert not table.round or all_cards(table.round) == _CARDS


def a_patched_view_equals_a_fresh_one(world):
    for tab in world.tabs:
        if tab.log:
            state, views = world.ledger.state(tab.log), world.node.rooms[tab.log].kind.views
            assert state, f"{tab} is still in a place that has closed"
            if tab.checked[0] is not state or tab.checked[1] is not tab.view:
                own = views.own(state, "" if tab.screen else tab.person.player)
                fresh = as_json(structs.replace(views.public(state), **structs.asdict(own)))
                both = ((key, tab.view.get(key), fresh.get(key)) for key in tab.view | fresh)
                assert tab.view == fresh, (tab, [one for one in both if one[1] != one[2]])
                tab.checked = (state, tab.view)


def nobody_holds_two_hands_in_a_club(world):
    hands = Counter(
        (table.club_link.club, who.player)
        for table in world.ledger.tables.values()
        if table.club_link and table.in_match
        for who in table.people.values()
    )
    assert set(hands.values()) <= {1}, hands


def each_match_counts_once_in_its_club(world):
    for code, club in world.ledger.clubs.items():
        for id in club.members:
            counted = club.standings[id].matches if id in club.standings else 0
            played = world.ledger.club_matches[club.id][id]
            # After a kill, a result waits in the mailbox until the club is next opened.
            waits = counted < played and not world.tabs_at(code) and read(world.store.mail(code))
            assert counted == played or waits, (code, id, counted, played)


def each_round_counts_once_for_its_players(world):
    for player, tally in world.ledger.stats.items():
        stats = world.records[player].stats
        assert Counter(rounds=stats.rounds, wins=stats.wins, matches=stats.matches) == tally


def someone_can_always_move(world):
    for table in world.ledger.tables.values():
        assert table.phase != "playing" or set(table.round.seats) == set(table.occupied)
    for tab in world.tabs:
        if tab.kind == "table" and tab.view.get("turn", -1) == tab.view.get("you"):
            assert tab.view.get("playable") or {"draw", "keep"} & set(tab.view["can"]), tab


def every_match_that_counts_has_places(world):
    for tab in world.tabs:
        if (result := tab.view.get("result", {})).get("final"):
            counts = result.get("no_winner") not in ("no_moves", "outage")
            assert (1 in result.get("places", {}).values()) == counts, (tab, result)


def nothing_outlasts_its_time(world):
    """Even with nobody connected."""
    for table in world.ledger.tables.values():
        assert not (table.pause and world.is_overdue(table.pause.until)), table
        assert not (table.in_match and table.stopped_at and table.awake and not table.held), table
    matches = [t for t in world.ledger.tables.values() if t.in_match and not t.stopped_at]
    tournaments = [club.tournament for club in world.ledger.clubs.values() if club.tournament]
    for timed in matches + tournaments:
        assert not (timed.ends_at and world.is_overdue(timed.ends_at)), timed


def an_abandoned_club_table_frees_its_players(world):
    attended = {tab.log for tab in world.tabs if "you" in tab.view}
    world.empty_since = {
        code: max(world.started, world.empty_since.get(code, world.store.now()))
        for code, table in world.ledger.tables.items()
        if table.club_link and table.in_match and code not in attended and not table.pause
    }
    for code, since in world.empty_since.items():
        assert not world.is_overdue(since + _ABANDONED_MS), world.ledger.tables[code]


INVARIANTS = (
    nothing_has_failed,
    no_secret_has_been_sent,
    every_card_is_in_one_place,
    a_patched_view_equals_a_fresh_one,
    nobody_holds_two_hands_in_a_club,
    each_match_counts_once_in_its_club,
    each_round_counts_once_for_its_players,
    someone_can_always_move,
    every_match_that_counts_has_places,
    nothing_outlasts_its_time,
    an_abandoned_club_table_frees_its_players,
    people.places_are_those_that_hold_them,
    people.whoever_is_out_is_in_no_place,
    people.every_club_has_a_host,
    looking_away.whoever_is_away_loses_nothing,
    looking_away.whoever_is_away_holds_nobody_up,
    looking_away.the_host_is_the_host_whenever_they_are_there,
    earning.a_result_belongs_to_whoever_played_for_it,
    people.an_erased_name_does_not_come_back,
)


def check(world):
    for invariant in INVARIANTS:
        invariant(world)
    world.sent.clear()
    world.ledger.mark_checked()


def _cards_in(value, field=None):
    """Each card, with the outermost field of the view or the message that holds it."""
    if type(value) is dict:
        for key, inner in value.items():
            yield from _cards_in(inner, key if field in (None, "view", "diff") else field)
    elif type(value) is list:
        for inner in value:
            yield from _cards_in(inner, field)
    elif type(value) is str and value in _CARDS:
        yield field, value


def _visible(table, player, field):
    """The cards that this field may name. A field that is not listed may name none."""
    if not table:
        return ()
    if field == "result":
        return _CARDS if table.phase != "playing" and scoring.winners(table.result) else ()
    round, seat = table.round, table.seat_of(player)
    match field if round else None:
        case "top":
            return (round.top,)
        case "events":
            played = [
                card for one in round.history if type(one) is facts.Play for card in one.cards
            ]
            return [*round.deal.discards, *played]
        case "hand" | "playable" | "swaps" | "drawn" | "hint" | "companions" if seat is not None:
            return round.hands[seat]
        case "gave" if seat is not None and round.handed:  # they held these themselves
            return round.handed[seat]
        case "shown" if round.shown and round.shown.seat == seat:
            return round.shown.hand
    return ()
