"""People who do anything at all, and what must hold whatever they do."""

from collections import Counter
from contextlib import suppress
from copy import copy, deepcopy
from random import Random

from msgspec import structs

from engine.cards import DECK
from engine.refusal import Refusal
from engine.seats import put
from protocol import commands as c
from protocol.diff import diff, merge, update
from server.game.roster.identity import person_id
from server.game.table.kind import TableViews
from server.game.table.log import TABLE_LOG
from tests.support.positions import all_cards
from tests.support.tables import as_json

PEOPLE = ["Ana", "Ben", "Cy", "Di", "Eve"]


def some_of(cards, rng):
    return tuple(rng.sample(cards, rng.randint(0, len(cards)))) if cards else ()


def open_moves(view, rng):
    step, others = view["step"], [int(s) for s in view["seats"] if int(s) != view.get("you")]
    moves = [
        c.Play(
            step,
            card,
            rng.choice("rygb"),
            rng.choice(others),
            len(view["hand"]) == 1 or rng.random() < 0.6,
            some_of(view.get("companions", {}).get(card), rng),
        )
        for card in view.get("playable", [])
    ]
    kinds = {"draw": c.Draw, "keep": c.Keep, "challenge": c.Challenge}
    return moves + [kinds[name](step) for name in view.get("can", []) if name in kinds]


def any_command(evening, rng):
    seat, step = rng.randrange(4), evening.table.step
    card = c.Play(step, rng.choice(DECK), rng.choice("rygb"), seat)
    id, on = person_id(evening.table.id, rng.choice(PEOPLE)), rng.random() < 0.3
    rare = [
        c.Lock(on),
        c.Pause() if on and not evening.table.policy.waits else c.Hold(on),
        c.SetPace("fast"),
        c.Hurry(),
        c.Say("hi"),
        c.Arrange(),
        c.Rename(rng.choice(PEOPLE), 1),
    ]
    return rng.choice(
        [c.Call(), c.Catch(), c.Catch(seat), c.Ready(), c.Back(), c.Sit(), c.Wait(seat), card]
        + [c.StandIn(seat), c.AddBot("easy"), c.Start(), c.Draw(step), c.Keep(step)]
        + ([c.Leave(), c.Remove(seat), c.Remove(who=id)] if rng.random() < 0.3 else [])
        + [c.AskSeat(seat), c.GiveSeat(id), rng.choice(rare)]
    )


def something_happens(evening, rng, hoarding, seen=None):
    """One decision. Returns the person's command, if it was one and was accepted.

    `seen` has each person's view, if the caller has worked those out already.
    """
    view = seen.get if seen else evening.view
    table, luck, name = evening.table, rng.random(), rng.choice(PEOPLE)
    movers = [
        (who.player, open_moves(view(who.player), rng))
        for who in table.people.values()
        if who.nodes
    ]
    movers = [(player, moves) for player, moves in movers if moves]
    if luck < 0.7 and movers:
        name, moves = rng.choice(movers)
        command = moves[-1] if rng.random() < hoarding else rng.choice(moves[:-1] or moves)
        evening.send(name, command)  # an offered move is never refused
        return name, command
    with suppress(Refusal):
        if luck < 0.82 and table.awake and evening.due - evening.now < 3_600_000:
            evening.wake()
        elif luck < 0.85:
            evening.drop(name)
        elif luck < 0.9 or not table.awake:
            evening.join(name, watch=rng.random() < 0.3)
        elif table.has(name):
            command = any_command(evening, rng)
            evening.send(name, command)
            return name, command
    return None


def rearranged(round, seat, rng, *, keep=(), keep_pile=False):
    """The same round to the eyes of `seat`, with the cards hidden from it dealt anew."""
    twin = round.copy()
    places = [list(hand) for hand in round.hands] + [list(round.pile)]
    hidden = [
        (place, index)
        for place, cards in enumerate(places)
        for index, card in enumerate(cards)
        if place != seat and card not in keep and not (keep_pile and place == 4)
    ]
    cards = [places[place][index] for place, index in hidden]
    rng.shuffle(cards)
    for (place, index), card in zip(hidden, cards, strict=True):
        places[place][index] = card
    twin.hands, twin.pile = tuple(map(tuple, places[:4])), tuple(places[4])
    if round.drawn and round.turn != seat:
        twin.drawn = twin.hands[round.turn][-1]
    if not keep_pile:
        hands = put(twin.hands, seat, round.deal.hands[seat]) if seat is not None else twin.hands
        twin.deal = structs.replace(round.deal, seed="0" * 64, hands=hands, pile=twin.pile)
    return twin


def check_hidden_cards_change_no_message(evening, before, sent, viewer, rng):
    """Replay the command in a world that differs only in what `viewer` cannot see."""
    after, seat = evening.table, before.seat_of(viewer)
    if before.phase != "playing" or after.phase != "playing":
        return
    twin = after.copy()
    twin.round = rearranged(after.round, seat, rng)
    truth = told(evening, viewer)
    assert told(rewound(evening, twin), viewer) == truth
    if not sent or isinstance(sent[1], c.Draw):  # the rules show whether a drawn card fits
        return
    kinds = {event["type"] for event in evening.events}
    if kinds & {"swapped", "rotated"} or (
        before.rules.wild_four == "strict" and after.round.top == "W4"
    ):
        return  # the rules hand over hidden cards, or make the play itself tell of them
    dealt_to_viewer = any(e["type"] == "took" and e["seat"] == seat for e in evening.events)
    if dealt_to_viewer and after.round.reshuffles != before.round.reshuffles:
        return
    other = rewound(evening, before)
    keep = (getattr(sent[1], "card", None), before.round.drawn, *getattr(sent[1], "also", ()))
    other.table.round = rearranged(before.round, seat, rng, keep=keep, keep_pile=dealt_to_viewer)
    other.send(*sent)
    assert told(other, viewer) == truth


def told(evening, viewer):
    """The commitment is the one thing that is meant to depend on the seed."""
    return evening.view(viewer) | {"commitment": None}, evening.events


def rewound(evening, table):
    other = copy(evening)
    other.log, other.table = [], table.copy()
    return other


def check_position(evening, before, seen, rng):
    table = evening.table
    if table.round:
        assert all_cards(table.round) == Counter(DECK)
    assert table.who(table.host).player
    if table.awake and not before.awake:
        assert table.since == evening.now, "a pause ends with fresh clocks"
    if table.phase == "playing":
        assert set(table.round.seats) == set(table.occupied)
        who = table.who(table.round.turn)
        if who.player:
            assert open_moves(seen[who.player], rng)
        if table.awake and table.seat(table.round.turn).plays_itself and not table.held:
            assert evening.due <= evening.now + 5000


def play_at_random(evening, seed, steps, hoarding=0.1):
    """Views are most of the work, so each is built once, and kept for the next step's patch."""
    rng, views = Random(seed), TableViews(evening.context)
    seen = {name: evening.view(name) for name in PEOPLE}
    public = views.public(evening.table)
    own = {name: views.own(evening.table, name) for name in PEOPLE}
    stored = TABLE_LOG.load([TABLE_LOG.decode(TABLE_LOG.encode(entry)) for entry in evening.log])
    for _ in range(steps):
        before, length = evening.table, len(evening.log)
        untouched = deepcopy(before) if rng.random() < 0.05 else before
        sent = something_happens(evening, rng, hoarding, seen)
        assert before == untouched
        if evening.table.closed:
            return
        if len(evening.log) == length:
            continue
        entry = TABLE_LOG.decode(TABLE_LOG.encode(evening.log[-1]))
        stored = TABLE_LOG.follow(stored, structs.replace(entry, checkpoint=None))
        assert stored == evening.table == (entry.checkpoint or stored)
        last_public, public = public, views.public(evening.table)
        changed, own_after = views.after(before, evening.table, entry.facts, last_public)
        assert update(last_public, changed)[0] == public
        for name in PEOPLE:
            last_own, own[name] = own[name], views.own(evening.table, name)
            assert update(last_own, own_after(name, last_own))[0] == own[name]
            old = structs.replace(last_public, **structs.asdict(last_own))
            new = structs.replace(public, **structs.asdict(own[name]))
            seen[name] = merge(seen[name], as_json(diff(old, new)))
            assert seen[name] == as_json(new)
        check_position(evening, before, seen, rng)
        check_hidden_cards_change_no_message(evening, before, sent, rng.choice(PEOPLE), rng)
