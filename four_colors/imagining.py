"""A whole round, made up from what one seat has seen."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Final, get_args

import msgspec

from engine import facts as f
from engine import options
from engine.cards import DECK, Card, Cards
from engine.refusal import Refusal
from engine.round import Round
from engine.seats import SEATS, next_seat, put
from engine.sight import Public
from protocol.events import Dealt, Reshuffled
from protocol.view import View

_Told = Public | Dealt | Reshuffled
_TYPES: Final = frozenset(kind.__struct_config__.tag for kind in get_args(_Told))
_DECK: Final = Counter(DECK)
_PILE: Final = len(SEATS)  # the places of hidden cards are the seats, and then these two
_BURIED: Final = _PILE + 1  # discards from before the events begin
_TRIES: Final = 1000


def imagined(view: View, events: Sequence[Mapping[str, Any]], seed: int | str | None) -> Round:
    """A round that agrees with this view and these events. `seed` deals the hidden cards.

    Kept as seen: the seat's hand, the size of every hand and of the pile, the discards, colour,
    direction, turn, drawn card, penalty, suspect, calls, and the public history.

    Inferred:
    - Whoever got `view.gave` still holds it, less the cards that they have played since.
    - A hand in `view.shown` is still held.
    - Another player who is deciding on a drawn card has drawn one that fits.
    - The cards of the last reshuffle are under what was then left of the pile, or with those who
      have drawn that far. This is dropped once a player has left: their hand joined the pile.

    Not inferred:
    - Anything from how people play. Someone who drew on red may be dealt red cards, even where
      `must_play`, `draw_until_playable` or a strict Wild Draw Four rules that out.
    - What only an earlier view held: a hand that is no longer shown, or one given away before
      hands last moved. Nor anything from reshuffles before the last.
    - Whether another player who did not call still has time to. Under `catch` they do until the
      next move.

    If the events do not go back to the deal, the discards that they miss are made up too.
    """
    if view.phase != "playing" or view.turn is None or view.top is None:
        raise Refusal("not_playing", "Only a round in play can be imagined.")
    if view.you is None:
        raise Refusal("not_seated", "Only the view of a seat can be imagined from.")
    rng, seen = Random(seed), _Seen(view, events)
    you, turn, seats = view.you, view.turn, seen.seats
    secret = f"{rng.getrandbits(256):064x}"
    deciding = turn != you and seen.has_just_drawn(turn)
    for _ in range(_TRIES):
        *guessed, pile, buried = seen.hidden_cards(rng)
        hands = tuple(tuple(seen.held[seat].elements()) + guessed[seat] for seat in SEATS)
        discards = buried + seen.discards
        deal = f.Deal(view.rules, secret, hands, pile, seen.first or discards[:1], seen.lead)
        round = Round(deal, seats, hands, pile, discards, view.color, turn, drawn=view.drawn)
        if deciding:
            fit = options.fitting(round, turn)
            round.drawn = next((card for card in guessed[turn] if card in fit), None)
        if round.drawn or not deciding:
            break

    round.direction, round.step, round.penalty = view.direction or 1, view.step, view.penalty
    round.history, round.history_cut = tuple(seen.history), not seen.first
    round.reshuffles = seen.reshuffles
    round.called = tuple(seat for seat in seats if view.seats[str(seat)].called)
    round.exposed = tuple(seat for seat in seats if view.seats[str(seat)].catchable)
    round.owing = tuple(filter(seen.owes_a_call, seats))
    if view.suspect is not None and view.suspect_color:
        hand = hands[view.suspect]
        then = rng.sample(hand, max(0, len(hand) - seen.taken_since_play(view.suspect)))
        round.suspect = f.Suspect(view.suspect, tuple(then), view.suspect_color)
    if view.shown:
        round.shown = f.Shown(you, view.shown.seat, view.shown.hand)
    if view.gave:
        round.handed_to = put((None,) * len(SEATS), you, view.gave.seat)
        round.handed = put(((),) * len(SEATS), you, view.gave.hand)
    return round


class _Seen:
    """What a view and its events tell of where the cards are.

    Cards are "recycled" if the last reshuffle put them under the pile, and otherwise "old".
    """

    def __init__(self, view: View, events: Sequence[Mapping[str, Any]]) -> None:
        self.view = view
        self.seats = tuple(sorted(map(int, view.seats)))
        self.lead = min(self.seats)
        self.first: Cards = ()  # the cards turned up at the deal
        self.history: list[f.Fact] = []
        self.discards: Cards
        self.reshuffles = 0
        self._recycled: Cards = ()
        self._reshuffled_at = 0
        self._read(msgspec.convert([e for e in events if e["type"] in _TYPES], list[_Told]))

        counts = [view.seats[str(seat)].cards if seat in self.seats else 0 for seat in SEATS]
        self.held = self._known_hands()
        known = sum(self.held, Counter(self.discards))
        self._unseen = _DECK - known
        self._room = [count - held.total() for count, held in zip(counts, self.held, strict=True)]
        self._room.append(view.pile or 0)
        self._room.append(self._unseen.total() - sum(self._room))
        if known - _DECK or min(self._room) < 0 or self.discards[-1] != view.top:
            raise ValueError("These events do not lead to this view.")
        self._old, self._new = self._fewest_old_and_recycled(counts)

    def hidden_cards(self, rng: Random) -> list[Cards]:
        """The cards that are not known, dealt by place."""
        cards = list(self._unseen.elements())
        rng.shuffle(cards)
        old: list[Card] = []
        new: list[Card] = []
        if self._recycled:
            old, new, cards = self._sorted_by_age(cards)
            for some in (old, new, cards):
                rng.shuffle(some)
        places = []
        for room, olds, news in zip(self._room, self._old, self._new, strict=True):
            front, back = _take(old, olds), _take(new, news)
            places.append(front + _take(cards, room - len(front) - len(back)) + back)
        return places

    def has_just_drawn(self, seat: int) -> bool:
        last = self._last_move()
        drew = type(last) is f.Took and (last.seat, last.why) == (seat, "draw") and last.count > 0
        return drew and self.view.rules.play_drawn

    def owes_a_call(self, seat: int) -> bool:
        view, who = self.view, self.view.seats[str(seat)]
        if who.cards != 1 or who.called or who.catchable or view.rules.last_call == "off":
            return False
        if seat == view.you:
            return "call" in view.can
        last = self._last_move()
        return view.rules.last_call == "auto" or (type(last) is f.Play and last.seat == seat)

    def taken_since_play(self, seat: int) -> int:
        since = self._since(f.Play) or ()
        return sum(fact.count for fact in since if type(fact) is f.Took and fact.seat == seat)

    def _read(self, told: Iterable[_Told]) -> None:
        discards: list[Card] = []
        whole = False
        for event in told:
            if isinstance(event, Dealt):
                self.lead, self.first = event.lead, event.cards
                discards, whole = list(event.cards), bool(event.cards)
            elif isinstance(event, Reshuffled):
                self._recycled = tuple(discards[:-1]) if whole else ()
                self.history.append(f.Reshuffled(self._recycled))
                self._reshuffled_at = len(self.history)
                self.reshuffles += 1
                discards, whole = discards[-1:], bool(discards)
            else:
                self.history.append(event)
                if type(event) is f.Play:
                    discards += event.cards
        assert self.view.top
        self.discards = tuple(discards) or (self.view.top,)

    def _known_hands(self) -> list[Counter[Card]]:
        view, held = self.view, [Counter[Card]() for _ in SEATS]
        if (gave := view.gave) and (since := self._since(f.Swapped, f.Rotated)) is not None:
            plays = (p for p in since if type(p) is f.Play and p.seat == gave.seat)
            played = (card for play in plays for card in play.cards)
            held[gave.seat] = Counter(gave.hand) - Counter(played)
        if view.shown:
            held[view.shown.seat] |= Counter(view.shown.hand)
        assert view.you is not None
        held[view.you] = Counter(view.hand)
        return [held[seat] if seat in self.seats else Counter() for seat in SEATS]

    def _fewest_old_and_recycled(self, counts: list[int]) -> tuple[list[int], list[int]]:
        """How many of each place's hidden cards must be old, and how many recycled."""
        old, new = [0] * (_BURIED + 1), [0] * (_BURIED + 1)
        if not self._recycled or any(
            type(fact) in (f.Play, f.Took) and fact.seat not in self.seats  # type: ignore[union-attr]
            for fact in self.history
        ):
            return old, new
        since = self.history[self._reshuffled_at :]
        pile = self._room[_PILE]
        new[_PILE] = min(pile, len(self._recycled))
        old[_PILE] = pile - new[_PILE]
        for seat in self.seats:
            # Follow this hand back. A card that left it may have been any that it then held.
            at, size, left, gone = seat, counts[seat], pile, self.held[seat].total()
            steps: list[tuple[int, int, int]] = []  # old taken, recycled taken, played
            for fact in reversed(since):
                if type(fact) is f.Took:
                    if fact.seat == at:
                        recycled = max(0, min(fact.count, len(self._recycled) - left))
                        steps.append((fact.count - recycled, recycled, 0))
                        size -= fact.count
                    left += fact.count
                elif type(fact) is f.Play and fact.seat == at:
                    steps.append((0, 0, len(fact.cards)))
                    size += len(fact.cards)
                elif type(fact) is f.Swapped:
                    at = {fact.seat: fact.target, fact.target: fact.seat}.get(at, at)
                elif type(fact) is f.Rotated:
                    at = next_seat(self.seats, at, -fact.direction)
            for olds, news, lost in [(size, 0, 0), *reversed(steps), (0, 0, gone)]:
                old[seat] = max(0, old[seat] + olds - lost)
                new[seat] = max(0, new[seat] + news - lost)
        return old, new

    def _sorted_by_age(self, cards: list[Card]) -> tuple[list[Card], list[Card], list[Card]]:
        """Enough cards that can be old, enough that can be recycled, and the rest."""
        recycled = Counter(self._recycled)
        surely_old = self._unseen - recycled
        surely_new = self._unseen - (_DECK - recycled - Counter(self.discards[:1]))
        olds, news = sum(self._old), sum(self._new)
        # Of the cards that could be either, the recycled must leave enough for the old.
        spare = len(cards) - surely_new.total() - olds
        marked: list[tuple[Card, str]] = []
        for card in cards:
            age = "old" if surely_old[card] > 0 else "new" if surely_new[card] > 0 else "either"
            if age != "either":
                (surely_old if age == "old" else surely_new)[card] -= 1
            marked.append((card, age))
        old: list[Card] = []
        new: list[Card] = []
        rest: list[Card] = []
        others = []
        for card, age in marked:
            if len(new) < news and (age == "new" or (age == "either" and spare > 0)):
                new.append(card)
                spare -= age == "either"
            else:
                others.append((card, age))
        for card, age in others:
            (old if len(old) < olds and age != "new" else rest).append(card)
        return old, new, rest

    def _since(self, *kinds: type) -> list[f.Fact] | None:
        for place in range(len(self.history) - 1, -1, -1):
            if type(self.history[place]) in kinds:
                return self.history[place + 1 :]
        return None

    def _last_move(self) -> f.Fact | None:
        for fact in reversed(self.history):
            if type(fact) in f.MOVES or (type(fact) is f.Took and fact.why == "draw"):
                return fact
        return None


def _take(cards: list[Card], count: int) -> Cards:
    taken = tuple(cards[:count])
    del cards[:count]
    return taken
